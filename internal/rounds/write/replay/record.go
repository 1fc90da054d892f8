package replay

import (
	"context"
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/scenario"
)

// A Player plays scenarios with recording on. A trace is nil if none could be made.
type Player func(context.Context, []scenario.Scenario) []*scenario.Trace

// A Recording is one failure, played again.
type Recording struct {
	rule     string
	failure  *judge.Failure
	trace    *scenario.Trace   // nil if nothing could be recorded
	again    *evidence.Finding // nil if it did not go wrong again
	controls []scenario.Scenario
	passing  []*scenario.Trace // of the controls
}

// The most events to keep.
const (
	mostEvents  = 100_000 // enough for 2,000 attempts
	fatalEvents = 50_000  // each is a write to a file
	fewEvents   = 5000    // where one run shows as much as any other
)

// Record plays the scenario of each failed verdict. It returns the recordings by rule.
func Record(ctx context.Context, play Player, verdicts []judge.Verdict) (byRule map[string]*Recording) {
	byRule = map[string]*Recording{}
	var all []*Recording
	for _, verdict := range verdicts {
		if verdict.Failure != nil {
			r := &Recording{rule: verdict.Rule.ID, failure: verdict.Failure}
			byRule[r.rule] = r
			all = append(all, r)
		}
	}
	if len(all) == 0 {
		return byRule
	}
	defer func() { _ = recover() }() // the verdicts are worth more than their replays
	recordFirst(ctx, play, all)
	recordAgain(ctx, play, all)
	return byRule
}

// recordFirst plays each scenario and its controls, last those that cost a process.
func recordFirst(ctx context.Context, play Player, all []*Recording) {
	var batch []scenario.Scenario
	var into []**scenario.Trace
	ask := func(s scenario.Scenario, trace **scenario.Trace) {
		batch = append(batch, s)
		into = append(into, trace)
	}
	for _, r := range all {
		if !r.failure.Fatal {
			ask(r.scenario(), &r.trace)
		}
	}
	for _, r := range all {
		r.controls = r.failure.Controls()
		r.passing = make([]*scenario.Trace, len(r.controls))
		for i, control := range r.controls {
			control.Recording.Most = fewEvents
			ask(control, &r.passing[i])
		}
	}
	for _, r := range all {
		if r.failure.Fatal {
			ask(r.scenario(), &r.trace)
		}
	}
	for i, trace := range play(ctx, batch) {
		*into[i] = trace
	}
	for _, r := range all {
		r.try(r.trace)
	}
}

// recordAgain gives chance more tries, where a short scenario did not go wrong the first time.
func recordAgain(ctx context.Context, play Player, all []*Recording) {
	const (
		tries = 16
		short = 100
	)
	var batch []scenario.Scenario
	var owners []*Recording
	for _, r := range all {
		missed := r.trace != nil && r.again == nil
		if missed && !r.failure.Symptom.Whole && !r.failure.Fatal && r.scenario().Cost() <= short {
			batch = append(batch, slices.Repeat([]scenario.Scenario{r.scenario()}, tries)...)
			owners = append(owners, slices.Repeat([]*Recording{r}, tries)...)
		}
	}
	if len(batch) == 0 {
		return
	}
	for i, trace := range play(ctx, batch) {
		owners[i].try(trace)
	}
}

// try keeps a trace if it is the first to go wrong again.
func (r *Recording) try(trace *scenario.Trace) {
	if trace == nil || r.again != nil || r.sampled() || cutShort(trace) {
		return
	}
	r.again = r.failure.Again(trace)
	if r.again != nil {
		r.trace = trace
	}
}

// cutShort reports whether the recorder ended the process, before it could go wrong by itself.
func cutShort(trace *scenario.Trace) bool {
	return len(trace.Events) > 0 && trace.Events[len(trace.Events)-1].Kind == scenario.Abandoned
}

func (r *Recording) scenario() scenario.Scenario {
	s := r.failure.Run.Play.Scenario
	switch {
	case r.failure.Fatal:
		s.Recording = scenario.Recording{Most: fatalEvents, Fatal: true}
	case r.sampled():
		const enoughCalls = 40
		s.Recording.Most = fewEvents
		s.Runs = s.Runs[:1]
		s.Policy.Attempts = min(s.Policy.Attempts, r.failure.Event.N+1, enoughCalls)
	default:
		s.Recording.Most = mostEvents
	}
	return s
}

// sampled reports whether the failure is in many pauses taken together, and in no single one.
func (r *Recording) sampled() bool {
	return r.failure.Symptom.Whole && r.failure.Event.Kind == evidence.PauseLength
}
