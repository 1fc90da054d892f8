package class

import (
	"errors"
	"io"

	"example.com/retrykata/internal/classroom/gradebook"
)

// An upload says what went into the files for the course site.
type upload struct {
	marked     []*row
	premarked  []*row // who have a mark in the export. It is kept, unless the job is to overwrite.
	noFeedback []*row // who get a mark, but to whom the site would return no file
}

// writeUpload gives feedback to just those who get a mark, so that nobody has it twice or beside another mark.
func (j *Job) writeUpload(folder *folder, rows []*row) (*upload, error) {
	u := &upload{}
	marks := map[string]string{}
	for _, r := range rows {
		if r.person == nil || r.Result == nil || r.ByHand != "" {
			continue
		}
		if r.person.Mark != "" {
			u.premarked = append(u.premarked, r)
		}
		if r.person.Mark == "" || j.Overwrite {
			u.marked = append(u.marked, r)
			marks[r.person.ID] = j.markFor(r)
		}
	}
	err := folder.ledger.write(feedbackZip, func(w io.Writer) error {
		return u.writeFeedback(j.Book.NewFeedbackZip(w), folder)
	})
	if err != nil {
		return nil, err
	}
	return u, folder.ledger.write(sheetFile, func(w io.Writer) error { return j.Book.WriteSheet(w, marks) })
}

func (j *Job) markFor(r *row) string { return j.Book.Scale(r.Result.Score, r.Result.MaxScore) }

func (u *upload) writeFeedback(archive *gradebook.FeedbackZip, folder *folder) error {
	for _, r := range u.marked {
		saved, err := folder.reread(r.record)
		if err != nil {
			return err
		}
		whole := newRow(saved, r.person, r.stem)
		feedback := gradebook.Feedback{
			Page:       whole.writePage,
			Report:     whole.writeText,
			Upload:     saved.Upload,
			Attachment: saved.Attachment,
		}
		if len(saved.Code) > 0 {
			feedback.Code = saved.Code[0]
		}
		err = archive.Add(*r.person, feedback)
		if errors.Is(err, gradebook.ErrNoAttachment) {
			u.noFeedback = append(u.noFeedback, r)
		} else if err != nil {
			return err
		}
	}
	return archive.Close()
}
