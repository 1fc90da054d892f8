// Package result is the outcome of grading one submission, as every report and
// the JSON format show it.
package result

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

// Schema is the version of the JSON format.
const Schema = 1

// Status sums a result up.
type Status string

const (
	Passed      Status = "passed"
	Failed      Status = "failed"
	NotStarted  Status = "not_started"
	BuildFailed Status = "build_failed"
	Refused     Status = "refused"
)

// A Result is one submission's marks and the reasons for them.
type Result struct {
	Schema      int                  `json:"schema"`
	Round       assignment.Round     `json:"round,omitempty"` // results from before there were rounds have none
	Pack        string               `json:"pack,omitempty"`  // what the pack asks, if one was followed
	Status      Status               `json:"status"`
	Score       int                  `json:"score"`
	MaxScore    int                  `json:"max_score"`
	Stages      []Stage              `json:"stages"`
	Rules       []Rule               `json:"rules"`
	Unchecked   []string             `json:"unchecked,omitempty"` // rules that did not fail, but were not fully checked
	FixOrder    []string             `json:"fix_order"`           // the rules not passed, causes first
	Reading     *Reading             `json:"reading,omitempty"`   // of an answer that was run
	UnfairTests []UnfairTest         `json:"unfair_tests,omitzero"`
	Fix         *Fix                 `json:"fix,omitempty"` // in the fix round
	Problems    []submission.Problem `json:"problems,omitempty"`
	Notes       []string             `json:"notes,omitempty"` // for the reader, such as why a rule went unchecked
	Submission  Submission           `json:"submission"`
	Versions    Versions             `json:"versions"`
	Protections Protections          `json:"protections"`
	Checks      Checks               `json:"checks"`
	Sources     []Source             `json:"sources,omitempty"`
}

// A Reading tells weak answers from strong ones, which points do not.
type Reading struct {
	FirstExample rules.Facts `json:"first_example"`
	Causes       int         `json:"causes"` // separate things to mend
}

// A Stage is the score for one stage.
type Stage struct {
	Stage    rules.Stage `json:"stage"`
	Score    int         `json:"score"`
	MaxScore int         `json:"max_score"`
}

// A Rule is the mark for one rule.
type Rule struct {
	ID        string               `json:"id"`
	Stage     rules.Stage          `json:"stage"`
	Status    judge.Status         `json:"status"`
	Points    int                  `json:"points"`
	MaxPoints int                  `json:"max_points"`
	Message   string               `json:"message"`
	Hint      string               `json:"hint,omitempty"`
	FollowUp  rules.Question       `json:"follow_up,omitzero"` // for an interviewer
	BlockedBy string               `json:"blocked_by,omitempty"`
	Scenario  *evidence.Evidence   `json:"scenario,omitempty"`
	Faults    []Fault              `json:"faults,omitempty"` // in the test round
	Lines     []submission.Problem `json:"lines,omitempty"`  // where it went wrong, the most telling first
	Replay    *Replay              `json:"replay,omitempty"`
}

// Worth shows a rule's points: "0/6", or "-6" for one that can only cost them.
func (r Rule) Worth() string {
	if r.MaxPoints == 0 {
		return strconv.Itoa(r.Points)
	}
	return fmt.Sprint(r.Points, "/", r.MaxPoints)
}

// Submission says what was graded.
type Submission struct {
	Name  string   `json:"name"`
	Files []string `json:"files"`
	Hash  string   `json:"hash"`

	PassedOver []submission.Problem `json:"passed_over,omitempty"` // files that were not graded, and why
}

// Versions says what graded it.
type Versions struct {
	Grader string `json:"grader"`
	Go     string `json:"go"`
}

// Protections says which layers were in force.
type Protections struct {
	Screen        bool `json:"screen"`
	Limits        bool `json:"limits"` // on time, memory and output, with an empty environment
	LandlockFiles bool `json:"landlock_files"`
	LandlockTCP   bool `json:"landlock_tcp"`
	LandlockUDP   bool `json:"landlock_udp"`

	Sandbox []string `json:"sandbox,omitempty"` // the operating system's means that were used

	// What a canary, confined as the submission was, tried and could not do.
	ReadsDenied     bool `json:"reads_denied,omitempty"`
	WritesDenied    bool `json:"writes_denied,omitempty"`
	ProcessesDenied bool `json:"processes_denied,omitempty"`
	NetworkDenied   bool `json:"network_denied,omitempty"`
}

// Checks says which optional checks were in force.
type Checks struct {
	Race bool `json:"race"`
}

// Add records a rule's mark and counts its points.
func (r *Result) Add(rule Rule) {
	if len(r.Stages) == 0 || r.Stages[len(r.Stages)-1].Stage != rule.Stage {
		r.Stages = append(r.Stages, Stage{Stage: rule.Stage})
	}
	stage := &r.Stages[len(r.Stages)-1]
	stage.Score += rule.Points
	stage.MaxScore += rule.MaxPoints
	r.Score += rule.Points
	r.MaxScore += rule.MaxPoints
	r.Rules = append(r.Rules, rule)
}

// Rule returns the mark for a rule, which is the zero Rule if it was not graded.
func (r *Result) Rule(id string) Rule {
	i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.ID == id })
	if i < 0 {
		return Rule{}
	}
	return r.Rules[i]
}

// ToFix returns the rules of FixOrder.
func (r *Result) ToFix() []Rule {
	open := make([]Rule, len(r.FixOrder))
	for i, id := range r.FixOrder {
		open[i] = r.Rule(id)
	}
	return open
}

// FirstFailed returns the first rule to fix that has a failing scenario.
func (r *Result) FirstFailed() (rule Rule, found bool) {
	for _, open := range r.ToFix() {
		if open.Status == judge.Fail {
			return open, true
		}
	}
	return Rule{}, false
}
