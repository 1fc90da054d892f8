package model

import (
	"time"

	"example.com/retrykata/grader/scenario"
)

// A Play is a scenario and what came of it.
type Play struct {
	scenario.Scenario
	*scenario.Trace
	Judged []*Run // the runs that have a record, bystanders left out

	answer Answer
}

// An Answer is the submission on trial, as a check can question it.
type Answer interface {
	// Play plays another scenario. It may come back with no records.
	Play(scenario.Scenario) *Play
	// Steady reports whether the answer pauses alike each time when no jitter is asked for.
	Steady() bool
}

// NewPlay sets a scenario beside its trace.
func NewPlay(s scenario.Scenario, trace *scenario.Trace, answer Answer) *Play {
	s.Policy = s.Policy.Without(trace.Lacks)
	p := &Play{Scenario: s, Trace: trace, answer: answer}
	for i := range min(len(s.Runs), len(trace.Records)) {
		if !s.Runs[i].Bystander {
			p.Judged = append(p.Judged, p.Run(i))
		}
	}
	return p
}

// Run returns a run by its index. One that was not played has an empty record.
func (p *Play) Run(index int) *Run {
	r := &Run{
		Run:    &p.Runs[index],
		Record: &scenario.Record{Cancelled: scenario.Never, Frozen: scenario.Never},
		Want:   ScheduleOf(p.Policy),
		Play:   p,
		Index:  index,
	}
	if index < len(p.Records) {
		r.Record = &p.Records[index]
	}
	// The default cap may rise to a longer Delay, or not. The last pause shows which was chosen.
	if p.Policy.MaxDelay == 0 && r.Pauses() > 0 && Near(r.Pause(r.Pauses()), DefaultCap) {
		r.Want.Cap = DefaultCap
	}
	return r
}

// Steady reports whether two plays of this answer can be compared pause by pause.
func (p *Play) Steady() bool { return p.answer.Steady() }

// Vary plays a changed copy of the scenario. A check asks for that only when it
// has a suspicion, to excuse the answer or to look closer.
func (p *Play) Vary(change func(*scenario.Scenario)) *Play {
	changed := p.Clone()
	change(&changed)
	return p.answer.Play(changed)
}

// A Run is one call of Do in a play: what it was given and what it did.
type Run struct {
	*scenario.Run
	*scenario.Record
	Want  Schedule
	Play  *Play
	Index int
}

// Uninterrupted is the same run with a context that never ends.
func (r *Run) Uninterrupted() *Run {
	varied := r.Play.Vary(func(s *scenario.Scenario) {
		s.Runs = s.Runs[r.Index : r.Index+1]
		s.Runs[0].Context = scenario.Context{}
		s.Runs[0].After = 0
	})
	return varied.Run(0)
}

// WantCalls is how many calls the run makes if its context stays live.
func (r *Run) WantCalls() int { return WantCalls(r.Play.Policy, r.Run) }

// Returned reports whether Do returned.
func (r *Run) Returned() bool { return r.Ending == scenario.Returned }

// Last is what the last call was scripted to do.
func (r *Run) Last() scenario.Step { return r.Step(len(r.Calls)) }

// GaveUp reports whether Do returned after a call that failed.
func (r *Run) GaveUp() bool {
	return r.Returned() && len(r.Calls) > 0 && r.Last().Fails() && r.Tail() >= 0
}

// PanickedWithFn reports whether Do ended in a panic, with whatever value, after a call that did.
func (r *Run) PanickedWithFn() bool {
	panicked := r.Ending == scenario.Passed || r.Ending == scenario.Panicked
	return panicked && len(r.Calls) > 0 && r.Last().Panic != scenario.NoPanic
}

// Pauses counts the gaps between calls.
func (r *Run) Pauses() int { return max(len(r.Calls)-1, 0) }

// Pause is the length of the gap after call n.
func (r *Run) Pause(n int) time.Duration { return r.Calls[n].Start - r.Calls[n-1].End }

// Timed counts the first pauses, whose lengths were up to the answer alone.
func (r *Run) Timed() int {
	if r.Frozen != scenario.Never || !r.Want.Measurable() {
		return 0
	}
	most := min(r.Pauses(), r.Want.Attempts-1)
	for n := 1; n <= most; n++ {
		if r.Calls[n].AfterDone || r.Calls[n-1].End == scenario.Never || !r.Step(n).Fails() {
			return n - 1
		}
	}
	return most
}

// Tail is the time from the last call's end to Do's. It is negative if Do did not wait for the call.
func (r *Run) Tail() time.Duration {
	if len(r.Calls) == 0 {
		return r.End
	}
	end := r.Calls[len(r.Calls)-1].End
	if end == scenario.Never {
		return scenario.Never
	}
	return r.End - end
}

// ContextEnd is when the caller's context ended or was due to, or Never.
func (r *Run) ContextEnd() time.Duration {
	if r.Cancelled == scenario.Never && r.Context.Deadline != 0 {
		return max(r.Context.Deadline, 0)
	}
	return r.Cancelled
}

// Interrupted reports whether the context had ended when Do did.
func (r *Run) Interrupted() bool {
	ended := r.ContextEnd()
	return ended != scenario.Never && ended <= r.End
}

// Late reports whether a call started after the context ended. If a pause and
// the context's own timer end on the same instant, neither came first.
func (r *Run) Late(call scenario.Call) bool {
	byDeadline := r.Cancelled == scenario.Never && r.Context.Deadline > 0
	byTimer := byDeadline || r.Context.Cancel == scenario.InPause
	tie := byTimer && call.Start == r.ContextEnd() && r.Want.Jitter > 0
	return call.AfterDone && !tie
}

// AheadOfDeadline reports whether Do gave up right after a call, when the next pause could outlast the deadline.
func (r *Run) AheadOfDeadline() bool {
	if r.Context.Deadline == 0 || r.Interrupted() || !r.GaveUp() || r.Tail() != 0 {
		return false
	}
	longest := Scale(r.Want.Window(len(r.Calls)).High, 1+2*Tolerance)
	return r.End+longest >= r.Context.Deadline
}

// Hurried reports whether a deadline is near enough to tempt an answer to shorten its pauses.
func (r *Run) Hurried() bool { return r.Context.Deadline != 0 && r.Context.Deadline < 1000*time.Hour }

// FirstOffSchedule returns the number of the first pause that is outside its window, or 0.
func (r *Run) FirstOffSchedule() int {
	for n := range r.Timed() {
		if !r.Want.Window(n + 1).Holds(r.Pause(n + 1)) {
			return n + 1
		}
	}
	return 0
}
