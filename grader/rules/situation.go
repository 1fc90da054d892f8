package rules

import (
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

// A Situation must arise in some run, or its rule is blocked: doing nothing never passes.
type Situation struct {
	Arose   func(*model.Run) bool
	Missing string              // says that it did not
	Unless  []*evidence.Symptom // mending one of these would let it arise
	Invalid bool                // it is about invalid policies, which count for no other situation
}

// CountsIn reports whether the situation arose in a run, and by the answer's own doing.
func (s *Situation) CountsIn(r *model.Run) bool {
	switch {
	case !r.Want.Valid():
		return s.Invalid && s.Arose(r)
	case r.Context.Cancel.BothReady():
		return false // the probe lets time pass there, which would look like a pause
	case !r.Want.Measurable():
		return false // after so short a pause, what happens is up to chance
	}
	return !s.Invalid && s.Arose(r)
}

// The situations that several rules share.
var (
	called = &Situation{
		Arose:   func(r *model.Run) bool { return len(r.Calls) > 0 },
		Missing: "Do never called fn",
		Unless:  []*evidence.Symptom{neverCalled, refusedValid},
	}
	retried = &Situation{
		Arose:   func(r *model.Run) bool { return len(r.Calls) > 1 && r.Step(1).Fails() },
		Missing: "Do never retried",
		Unless:  []*evidence.Symptom{gaveUpEarly},
	}
	paused = &Situation{
		Arose:   func(r *model.Run) bool { return r.Pauses() > 0 && r.Pause(r.Pauses()) > 0 },
		Missing: "Do never paused",
		Unless:  []*evidence.Symptom{wrongPause},
	}
	gaveUp = &Situation{
		Arose:   func(r *model.Run) bool { return r.GaveUp() && !r.Interrupted() && r.Pauses() > 0 },
		Missing: "Do never gave up after retrying",
		Unless:  []*evidence.Symptom{neverStopped},
	}
)

// stopped reports whether Do made no more calls after a failure, of its own accord, even if it then crashed.
func stopped(r *model.Run) bool {
	cameToAnEnd := r.Ending != scenario.Stuck && r.Ending != scenario.Runaway
	return cameToAnEnd && len(r.Calls) > 0 && r.Last().Fails() && !r.Interrupted()
}

// ifItRetries lists the situations of a rule that an answer with no retries would meet for free.
func ifItRetries(more ...*Situation) []*Situation {
	return append([]*Situation{called, retried}, more...)
}
