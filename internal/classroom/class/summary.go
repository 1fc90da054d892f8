package class

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/grading/result"
)

// Summary is what to print after a run.
func (j *Job) Summary(o *Outcome) string {
	var s summary
	s.line(o.counts())
	for _, name := range []string{Overview, Grades, Lecture} {
		s.line(filepath.Join(j.Dir, name))
	}

	var passedOver, byHand []string
	for _, student := range o.Class.Students {
		if student.Result != nil && PassedOver(student.Result) != "" {
			passedOver = append(passedOver, label(student)+": "+PassedOver(student.Result))
		}
		if student.ByHand != "" {
			byHand = append(byHand, label(student)+": "+student.ByHand)
		}
	}
	s.list("Files passed over:", passedOver)
	s.list(fmt.Sprintf("%d to check by hand:", len(byHand)), byHand)
	for _, notice := range o.Class.Notices {
		s.paragraph(notice)
	}
	if o.OldUpload {
		s.paragraph(filepath.Join(j.Dir, Sheet) + " is from an earlier run. Pass --gradebook to bring it up to date.")
	}
	if o.Upload != nil {
		j.describeUpload(&s, o.Upload)
	}
	return s.String()
}

func (o *Outcome) counts() string {
	text := fmt.Sprintf("%d in the class: %d graded, %d already done", len(o.Class.Students), o.Graded, o.Reused)
	if o.Kept > 0 {
		text += fmt.Sprintf(", %d kept from earlier runs", o.Kept)
	}
	if missing := o.Class.Count(overview.Missing); missing > 0 {
		text += fmt.Sprintf(", %d missing", missing)
	}
	return text
}

func (j *Job) describeUpload(s *summary, upload *Upload) {
	var earlier, noFeedback []string
	for _, mark := range upload.Earlier {
		earlier = append(earlier, label(mark.Student)+": has "+mark.Theirs+"; this run gives "+mark.Ours)
	}
	if j.Overwrite {
		s.list("Marks in the gradebook that the upload replaces:", earlier)
	} else {
		s.list("Marks in the gradebook that are kept (--overwrite replaces them):", earlier)
	}
	for _, student := range upload.NoFeedback {
		noFeedback = append(noFeedback, label(student)+": "+filepath.Join(j.Dir, student.Page))
	}
	s.list("Canvas returns feedback only for an uploaded file, so send these pages yourself:", noFeedback)

	if upload.Marked == 0 {
		s.paragraph("There are no marks to upload.")
		return
	}
	var steps []string
	for i, step := range j.Book.Steps(filepath.Join(j.Dir, Sheet), filepath.Join(j.Dir, FeedbackZip)) {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, step))
	}
	s.list(fmt.Sprintf("To upload %d marks (%s, out of %v):", upload.Marked, j.Book.Column, j.Book.Maximum), steps)
}

func label(student overview.Student) string {
	if student.ID == "" {
		return student.Name
	}
	return student.Name + " (" + student.ID + ")"
}

// A summary is text for a terminal, much of it from strangers.
type summary struct{ strings.Builder }

func (s *summary) line(text string) {
	const longest = 100_000
	s.WriteString(result.Plain(text, longest) + "\n")
}

func (s *summary) paragraph(text string) {
	s.line("")
	s.line(text)
}

func (s *summary) list(heading string, items []string) {
	if len(items) > 0 {
		s.paragraph(heading)
	}
	for _, item := range items {
		s.line("  " + item)
	}
}
