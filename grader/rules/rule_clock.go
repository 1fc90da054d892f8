package rules

import (
	"fmt"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var clockRule = Rule{
	ID:        clock,
	Stage:     Core,
	Points:    3,
	Statement: "Every pause is waited out on `Policy.Clock`.",
	Why: "With a clock that tests can move, an hour of backoff is checked in a millisecond, and never " +
		"flakes.",
	Hints: []string{
		"whose time are you waiting on?",
		"time.Sleep, time.After, time.Now and context.WithTimeout all use the real clock. Policy.Clock has a " +
			"twin of each.",
		"Wait on p.Clock.Timer(pause).C, after setting a nil Clock to clock.New().",
	},
	FollowUp: Question{
		Ask:       "How would you test a 30s pause without waiting 30s?",
		GoodReply: "Pass the clock in and move it from the test, or run the test in a testing/synctest bubble.",
	},
	Needs: []string{"Clock"},
	Values: []*space.Value{
		stopsEarly(1), stopsLate(1), stopsEarly(3),
		value(clock, space.Clock, "on a Clock that shows another year", func(s *scenario.Scenario) {
			s.Policy.Clock = scenario.StoppableClock
		}),
	},
	Examples: []space.Point{
		space.At(stopsEarly(1)),
		space.At(stopsEarly(2)),
		space.At(stopsLate(nextToLast), fiveAttempts),
		space.At(stopsEarly(1), delayOf(backoff, 27*second), noGrowth),
		longRun.With(stopsEarly(nextToLast)),
	},
	Check: eachRun(checkClock),
	Situations: ifItRetries(paused, &Situation{
		Arose:   stoppedInPause,
		Missing: "no pause lasted long enough to stop the clock in",
		Unless:  []*evidence.Symptom{wrongPause},
	}),
	Encloses: true,
}

func stopsEarly(n int) *space.Value { return stops(n, 0.001) }
func stopsLate(n int) *space.Value  { return stops(n, 0.99) }

// stops stops the clock some way into pause n, a little past a round instant.
// On the very instant that a timer fires, the answer could Reset it and run on.
func stops(n int, share float64) *space.Value {
	name := fmt.Sprintf("when the Clock stops at %g of pause %d", share, n)
	v := value(clock, space.Clock, name, func(s *scenario.Scenario) {
		pause := callNumber(n, space.Calls(*s))
		s.Policy.Clock = scenario.StoppableClock
		space.Main(*s).Freeze = scenario.Moment{Call: pause, After: model.Scale(schedule(*s).Base(pause), share) + 37}
	})
	return when(v, func(s scenario.Scenario) bool { return space.Main(s).Freeze.Call < space.Calls(s) })
}

func stoppedInPause(r *model.Run) bool {
	n := r.Freeze.Call
	return r.Frozen != scenario.Never && len(r.Calls) > n && r.Calls[n].Start > r.Frozen
}

var otherClock = &evidence.Symptom{YieldsTo: []string{defaults}}

func checkClock(r *model.Run) *evidence.Finding {
	n := r.Freeze.Call
	if !stoppedInPause(r) || r.Calls[n].AfterDone || r.Calls[n].Start >= r.Frozen+scenario.FreezeLength {
		return nil
	}
	return otherClock.In(r, "pause %d ended while Policy.Clock stood still", n).Decision(n, "wait", "call again").
		About(evidence.PauseLength, n)
}
