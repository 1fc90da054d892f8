package class

import (
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/result"
)

// toCheck says why a mark should wait for the teacher, if it should.
func (r *record) toCheck() string {
	switch {
	case r.Result == nil:
		return "the grader failed: " + r.Error
	case len(r.Result.Problems) > 0:
		return firstProblem(r.Result)
	case r.Result.MaxScore == 0:
		return "this machine could check none of the rules"
	case r.Result.Status == result.Passed: // no other file could do better
		return ""
	}
	return r.Doubt
}

func firstProblem(r *result.Result) string {
	p := r.Problems[0]
	switch {
	case p.Line > 0:
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
	case p.File != "":
		return p.File + ": " + p.Message
	}
	return p.Message
}

// note is a row's cell for remarks. named says whether the student's name is known from the course.
func (r *record) note(named bool) string {
	notes := []string{r.Student.Note, r.Error}
	if r.Result != nil {
		notes = append(notes, notesOn(r.Result)...)
	}
	if r.Student.Garbled && !named {
		notes = append(notes, "the name may be garbled")
	}
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	return strings.Join(notes, ". ")
}

// notesOn says what a result's points do not show.
func notesOn(r *result.Result) []string {
	var notes []string
	if len(r.Problems) > 0 {
		notes = append(notes, firstProblem(r))
	}
	if r.Fix != nil {
		for _, id := range r.Fix.Broken {
			notes = append(notes, fmt.Sprintf("broke %s (%d)", id, r.Rule(id).Points))
		}
		if r.Fix.Change != nil && r.Fix.Change.IsRewrite() {
			notes = append(notes, "a rewrite, or from another pack: "+r.Fix.Change.String())
		}
	}
	notes = append(notes, r.Notes...)
	if len(r.Submission.PassedOver) > 0 {
		notes = append(notes, "passed over: "+passedOver(r))
	}
	return notes
}

// passedOver lists the files that were not graded.
func passedOver(r *result.Result) string {
	var names []string
	for _, file := range r.Submission.PassedOver {
		names = append(names, file.File)
	}
	return strings.Join(names, ", ")
}
