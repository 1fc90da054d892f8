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
	for _, name := range []string{overviewFile, gradesFile, lectureFile} {
		s.line(j.path(name))
	}

	var notGraded, byHand []string
	for _, student := range o.class.Students {
		if student.Result != nil && passedOver(student.Result) != "" {
			notGraded = append(notGraded, label(student)+": "+passedOver(student.Result))
		}
		if student.ByHand != "" {
			byHand = append(byHand, label(student)+": "+student.ByHand)
		}
	}
	s.list("Files passed over:", notGraded)
	s.list(fmt.Sprintf("%d to check by hand:", len(byHand)), byHand)
	for _, notice := range o.class.Notices {
		s.paragraph(notice)
	}
	if o.oldUpload {
		s.paragraph(j.path(sheetFile) + " is from an earlier run. Pass --gradebook to bring it up to date.")
	}
	if o.upload != nil {
		j.describeUpload(&s, o.upload)
	}
	return s.String()
}

// Err says whether the grader failed any student.
func (o *Outcome) Err() error {
	failed := o.class.Count(overview.Error)
	if failed == 0 {
		return nil
	}
	const advice = gradesFile + " says why, and a rerun tries them again"
	return fmt.Errorf("%d could not be graded and have no score; %s", failed, advice)
}

func (j *Job) path(name string) string { return filepath.Join(j.Dir, name) }

func (o *Outcome) counts() string {
	text := fmt.Sprintf("%d in the class: ", len(o.class.Students))
	text += fmt.Sprintf("%d graded, %d already done", o.results[fresh], o.results[unchanged])
	if o.results[earlier] > 0 {
		text += fmt.Sprintf(", %d kept from earlier runs", o.results[earlier])
	}
	missing := o.class.Count(overview.Missing)
	if missing > 0 {
		text += fmt.Sprintf(", %d missing", missing)
	}
	return text
}

func (j *Job) describeUpload(s *summary, u *upload) {
	var premarked, noFeedback []string
	for _, r := range u.premarked {
		premarked = append(premarked, label(r.Student)+": has "+r.person.Mark+"; this run gives "+j.markFor(r))
	}
	if j.Overwrite {
		s.list("Marks in the gradebook that the upload replaces:", premarked)
	} else {
		s.list("Marks in the gradebook that are kept (--overwrite replaces them):", premarked)
	}
	for _, r := range u.noFeedback {
		noFeedback = append(noFeedback, label(r.Student)+": "+j.path(r.Page))
	}
	s.list("Canvas returns feedback only for an uploaded file, so send these pages yourself:", noFeedback)

	if len(u.marked) == 0 {
		s.paragraph("There are no marks to upload.")
		return
	}
	var steps []string
	for i, step := range j.Book.Steps(j.path(sheetFile), j.path(feedbackZip)) {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, step))
	}
	s.list(fmt.Sprintf("To upload %d marks (%s, out of %v):", len(u.marked), j.Book.Column, j.Book.Maximum), steps)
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
