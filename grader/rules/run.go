package rules

import (
	"time"

	"example.com/retrykata/grader/scenario"
)

// A play is a scene and what came of it.
type play struct {
	scenario.Scenario
	*scenario.Trace
}

func newPlay(s scene, trace *scenario.Trace) play {
	s.Policy = s.Policy.Without(trace.Lacks)
	return play{s.Scenario, trace}
}

// A run is one call of Do in a play: what it was given and what it did.
type run struct {
	*scenario.Run
	*scenario.Record
	Policy scenario.Policy
	play   *play
	index  int
}

func (p play) run(i int) run { return p.view(i) }

func (p *play) view(i int) run {
	r := run{Run: &p.Runs[i], Policy: p.Policy, play: p, index: i}
	if i < len(p.Records) {
		r.Record = &p.Records[i]
	} else {
		r.Record = &scenario.Record{}
	}
	return r
}

func (p play) runs() []run {
	runs := make([]run, min(len(p.Runs), len(p.Records)))
	for i := range runs {
		runs[i] = p.view(i)
	}
	return runs
}

func (r run) returned() bool { return r.Ending == scenario.Returned }

// failed reports whether call n is scripted to return an error.
func (r run) failed(n int) bool {
	step := r.Step(n)
	return step.Err.Sentinel != scenario.NoError && !step.Panic
}

// gaveUp reports whether Do returned after a call that failed.
func (r run) gaveUp() bool {
	return r.returned() && len(r.Calls) > 0 && r.failed(len(r.Calls)) && r.tail() >= 0
}

// failedAlikeBefore reports whether an earlier call failed as call n did.
func (r run) failedAlikeBefore(n int) bool {
	for earlier := 1; earlier < n; earlier++ {
		if r.Step(earlier).Err == r.Step(n).Err {
			return true
		}
	}
	return false
}

func (r run) lastErr() scenario.Err { return r.Step(len(r.Calls)).Err }

func (r run) pauses() int { return max(len(r.Calls)-1, 0) }

func (r run) pause(n int) time.Duration { return r.Calls[n].Start - r.Calls[n-1].End }

// tail is the time from the last call's end to Do's. It is negative if Do did not wait for the call.
func (r run) tail() time.Duration {
	if len(r.Calls) == 0 {
		return r.End
	}
	if end := r.Calls[len(r.Calls)-1].End; end != scenario.Never {
		return r.End - end
	}
	return scenario.Never
}

// contextEnd is when the caller's context ended or was due to, or Never.
func (r run) contextEnd() time.Duration {
	if r.Cancelled == scenario.Never && r.Context.Deadline != 0 {
		return max(r.Context.Deadline, 0)
	}
	return r.Cancelled
}

// late reports whether a call started after the context ended. If a jittered
// pause and the context end on the same instant, neither came first.
func (r run) late(call scenario.Call) bool {
	byTimer := r.Cancelled == scenario.Never && r.Context.Deadline > 0 || r.Context.Cancel == scenario.InPause
	return call.AfterDone && (!byTimer || call.Start != r.contextEnd() || r.Policy.Jitter == 0)
}

// sawDeadlineComing reports whether Do gave up right after a call, ahead of a deadline.
func (r run) sawDeadlineComing() bool {
	return r.Cancelled == scenario.Never && r.End < r.Context.Deadline && r.gaveUp() && r.tail() == 0 && r.Err.DeadlineExceeded
}
