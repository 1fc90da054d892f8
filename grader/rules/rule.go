package rules

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/space"
)

// A Rule is one thing that a submission is marked on, all or nothing.
type Rule struct {
	ID        string
	Stage     Stage
	Points    int
	Statement string   // Markdown
	Why       string   // what goes wrong in production without it
	Hints     []string // from a nudge that fits any failure to nearly the answer
	FollowUp  Question // to ask a candidate who missed it

	Needs      []string // the fields of Policy, or "Wrap", without which it is blocked
	Values     []*space.Value
	Examples   []space.Point
	Check      Check
	Situations []*Situation

	// Encloses marks a rule about what surrounds Do. It answers for any symptom of
	// its stage that shows only that way, and once it fails others do without its values.
	Encloses bool
	// FindsRaces marks the rule that a data race fails, and that is unchecked without a race detector.
	FindsRaces bool
}

// A Check returns what is wrong in a play, or nil. The play has at least one judged run.
type Check func(*model.Play) *evidence.Finding

// eachRun applies a check to the runs of a valid policy.
func eachRun(check func(*model.Run) *evidence.Finding) Check {
	return func(p *model.Play) *evidence.Finding {
		for _, r := range p.Judged {
			if !r.Want.Valid() {
				return nil
			}
			if found := check(r); found != nil {
				return found
			}
		}
		return nil
	}
}

// A Question is something for an interviewer to ask.
type Question = evidence.Question

// Stage is a part of the kata. Each builds on those before it.
type Stage string

const (
	Core       Stage = "core"
	Production Stage = "production"
	Polish     Stage = "polish"
)

// Stages lists the stages in order.
func Stages() []Stage { return []Stage{Core, Production, Polish} }

// Includes reports whether other is s or a stage before it.
func (s Stage) Includes(other Stage) bool {
	return slices.Index(Stages(), other) <= slices.Index(Stages(), s)
}
