package class

import (
	"bytes"
	"errors"
	"strings"

	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/grading/report"
)

// An Upload says what went into the files for the course site.
type Upload struct {
	Marked     int
	Earlier    []EarlierMark
	NoFeedback []overview.Student // who have a mark, but to whom the site would return no file
}

// An EarlierMark was in the export already. It is kept, unless the job is to overwrite.
type EarlierMark struct {
	Student      overview.Student
	Theirs, Ours string
}

// writeUpload gives feedback to just those who get a mark, so that nobody has it twice or beside another mark.
func (j *Job) writeUpload(folder *folder, rows []*row) (*Upload, error) {
	upload := &Upload{}
	marks := map[string]string{}
	feedback := j.Book.NewFeedbackZip()
	for _, r := range rows {
		if r.person == nil || r.Result == nil || r.ByHand != "" {
			continue
		}
		mark := j.Book.Scale(r.Result.Score, r.Result.MaxScore)
		if r.person.Mark != "" {
			upload.Earlier = append(upload.Earlier, EarlierMark{Student: r.Student, Theirs: r.person.Mark, Ours: mark})
			if !j.Overwrite {
				continue
			}
		}
		marks[r.person.ID] = mark
		err := addFeedback(feedback, r, folder.codeOf(r.record))
		if errors.Is(err, gradebook.ErrNoAttachment) {
			upload.NoFeedback = append(upload.NoFeedback, r.Student)
		} else if err != nil {
			return nil, err
		}
	}
	upload.Marked = len(marks)

	sheet, err := j.Book.Sheet(marks)
	if err != nil {
		return nil, err
	}
	archive, err := feedback.Bytes()
	if err != nil {
		return nil, err
	}
	return upload, errors.Join(folder.written.write(Sheet, sheet), folder.written.write(FeedbackZip, archive))
}

func addFeedback(archive *gradebook.FeedbackZip, r *row, code []string) error {
	var page bytes.Buffer
	var text strings.Builder
	err := errors.Join(report.Feedback(&page, r.Result, r.ID), report.Text(&text, r.Result))
	if err != nil {
		return err
	}
	feedback := gradebook.Feedback{
		Page: page.Bytes(), Report: text.String(), Upload: r.record.Upload, Attachment: r.record.Attachment,
	}
	if len(code) > 0 {
		feedback.Code = code[0]
	}
	return archive.Add(*r.person, feedback)
}
