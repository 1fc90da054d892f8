package rules

import (
	"cmp"
	"time"

	"example.com/retrykata/grader/model"
)

// The statement's first example, as it is written there.
var (
	firstExample = emptyPolicy.With(threeAttempts, halfASecond).Without(noFilter)

	// FirstExampleFailing is played often enough to see growth through any jitter.
	FirstExampleFailing = firstExample.With(inTurn(60))
	// FirstExampleRefused meets an error that it does not list.
	FirstExampleRefused = firstExample.With(refusedAtOnce)
)

// Facts say whether an answer does the job at all, however roughly. They carry no points.
type Facts struct {
	Retries        bool `json:"retries"`
	Pauses         bool `json:"pauses"`
	PausesGrow     bool `json:"pauses_grow"`
	OthersStopIt   bool `json:"other_errors_stop_it"`
	ReportsFailure bool `json:"reports_failure"`

	Breakdown string `json:"breakdown,omitempty"` // the crash or hang that cut the example short
}

// All reports whether every fact holds.
func (f Facts) All() bool {
	return f.Retries && f.Pauses && f.PausesGrow && f.OthersStopIt && f.ReportsFailure
}

// FactsOf reads the plays of FirstExampleFailing and FirstExampleRefused.
func FactsOf(failing, refused *model.Play) Facts {
	r := failing.Run(0)
	stopped := refused.Run(0)
	facts := Facts{
		Retries:        len(r.Calls) > 1,
		ReportsFailure: r.GaveUp() && !r.Err.Nil,
	}
	// An answer that stops at every error has not told them apart.
	facts.OthersStopIt = facts.Retries && stopped.Returned() && len(stopped.Calls) == 1

	broken := cmp.Or(BreakdownOf(failing), BreakdownOf(refused))
	if broken != nil {
		facts.Breakdown = broken.Message
	}

	var first, second time.Duration // over all runs
	for _, run := range failing.Judged {
		if run.Pauses() > 0 {
			first += run.Pause(1)
		}
		if run.Pauses() > 1 {
			second += run.Pause(2)
		}
	}
	facts.Pauses = first+second > 0
	facts.PausesGrow = second > model.Scale(first, 1.25)
	return facts
}
