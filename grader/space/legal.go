package space

import (
	"slices"

	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

// Legal reports whether the point's scenario, s, can be judged fairly.
func (p Point) Legal(s scenario.Scenario) bool {
	long := slices.ContainsFunc(p[:], func(value *Value) bool { return value != nil && value.Long })
	return (long || !nearsCap(s)) && playable(s, p[Ending] != nil)
}

// nearsCap looks one pause further than the run goes, since many answers work the next pause out early.
func nearsCap(s scenario.Scenario) bool {
	schedule := model.ScheduleOf(s.Policy)
	calls := Calls(s)
	return schedule.Valid() && calls > 1 && schedule.Base(calls) >= min(schedule.Cap, model.DefaultCap)
}

func playable(s scenario.Scenario, contextEnds bool) bool {
	run := Main(s)
	stoppable := s.Policy.Clock == scenario.StoppableClock
	trigger := run.Context.Cancel
	switch {
	case contextEnds && run.Context.Background:
		return false
	case contextEnds && stoppable: // the context would be on other time than the clock
		return false
	case s.Concurrent && stoppable: // one caller would stop it for all
		return false
	case s.Concurrent && run.Context.Background && run.Argument != scenario.OwnArgument:
		return false // calls could not be told apart
	case s.Concurrent: // nor can calls of the callbacks and the clock
		return trigger != scenario.InRetryIf && trigger != scenario.InOnRetry && trigger != scenario.InTimer
	}
	return true
}

// Sound reports whether the point is legal, and each of its values matters.
func (p Point) Sound() bool { return new(draft).sound(p) }

// sound leaves the point's scenario in the draft.
func (d *draft) sound(p Point) bool {
	s := d.build(p)
	for _, value := range p {
		if value != nil && value.Matters != nil && !value.Matters(*s) {
			return false
		}
	}
	return p.Legal(*s)
}

// depth says how far into its calls the main run gets.
func depth(s scenario.Scenario) int {
	const deepEnough = 3 // to see a second pause
	calls := min(Calls(s), deepEnough)
	ending := Main(s).Context
	switch {
	case ending.Cancel == scenario.BeforeDo || ending.Deadline < 0:
		return 0
	case ending.At.Call > 0:
		return min(calls, ending.At.Call+1)
	}
	return calls
}
