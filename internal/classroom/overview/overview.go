// Package overview writes a class's results for its teacher: a spreadsheet, a page to work from, and one to project.
package overview

import (
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// The statuses of a student with no result.
const (
	Error   result.Status = "error"   // the grader failed
	Missing result.Status = "missing" // in the gradebook, but handed nothing in
)

// A Class is all that is written about.
type Class struct {
	Rules    []rules.Rule // that were asked for; a result lacks those that its machine could not check
	Students []Student
	Notices  []string // on the class as a whole
}

// A Student is one row. Its text has been through result.Plain.
type Student struct {
	Name, ID string
	Late     string // "true", "false", or empty where the site does not say
	Note     string
	Page     string // the feedback page, relative to the overview
	SameAs   string // a label shared with the same code, or "reference"
	ByHand   string // why the teacher should look before there is a mark

	Status result.Status
	Result *result.Result // nil for Error and Missing

	Aliases []string        // other names that they go by
	Code    func() []string // the files' text, if it was kept
}

// Ran reports whether the student's own code was played against the rules.
func (s Student) Ran() bool { return s.Status == result.Passed || s.Status == result.Failed }

// An outcome is how a student did on a rule. It is empty if they have no mark for it.
type outcome string

const (
	passed  outcome = "passed"
	failed  outcome = "failed"
	blocked outcome = "blocked"
	notRun  outcome = "not-run"
)

func (s Student) outcome(id string) outcome {
	if s.Result == nil {
		return ""
	}
	mark := s.Result.Rule(id)
	switch {
	case mark.ID == "":
		return ""
	case mark.Status == judge.Pass:
		return passed
	case !s.Ran():
		return notRun
	case mark.Status == judge.Fail:
		return failed
	}
	return blocked
}

// ToCheck returns the students to check by hand.
func (c *Class) ToCheck() []Student {
	var students []Student
	for _, s := range c.Students {
		if s.ByHand != "" {
			students = append(students, s)
		}
	}
	return students
}

// Count returns how many students have a status.
func (c *Class) Count(status result.Status) int {
	count := 0
	for _, s := range c.Students {
		if s.Status == status {
			count++
		}
	}
	return count
}
