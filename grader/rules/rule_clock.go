package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 8, ID: "clock", Stage: Core, Points: 3,
		Statement: "Every pause is waited out on `Policy.Clock`.",
		Why:       "With a clock that tests can move, an hour of backoff is checked in a millisecond, and never flakes.",
		Hints: []string{
			"whose time are you waiting on?",
			"time.Sleep, time.After, time.Now and context.WithTimeout all use the real clock. Policy.Clock has a twin of each.",
			"Wait on p.Clock.Timer(pause).C, after setting a nil Clock to clock.New().",
		},
		FollowUp: Question{
			"How would you test a 30s pause without waiting 30s?",
			"Pass the clock in and move it from the test, or run the test in a testing/synctest bubble.",
		},
		needs:    scenario.Clock,
		buildsOn: []string{"backoff"},
		cases: func() []testCase {
			return slices.Concat(
				[]testCase{each(frozen(attempts(3), 1, ms), checkClock)},
				forAll(checkClock,
					frozen(attempts(3), 1, 990*ms),
					frozen(attempts(4), 2, ms),
					frozen(attempts(5).background(), 3, ms),
					frozen(attempts(6), 4, 7900*ms),
					frozen(attempts(3).deadline(24*time.Hour), 1, ms),
					frozen(attempts(3).delay(10*ms), 1, ms),
					frozen(attempts(3).delay(14*second), 2, ms),
				),
				[]testCase{
					throughWrap(frozen(attempts(3), 1, ms), checkClock),
					ifGrowthIsTame(each(frozen(marathon().attempts(80), 70, ms), checkClock)),
					// This clock shows another year, so time.Now mixed with it gives other pauses.
					against(attempts(3), frozen(attempts(3), 99, ms), alike("on a Clock that shows another date")),
				},
			)
		},
	})
}

func checkClock(r run) *finding {
	n := r.Freeze.Call
	if r.Frozen == scenario.Never || len(r.Calls) <= n || r.Calls[n].Start <= r.Frozen {
		return unmet("Do never paused")
	}
	if r.Calls[n].Start < r.Frozen+scenario.FreezeLength {
		return r.fail("pause %d ended while Policy.Clock stood still", n).decision(n, "wait", "call again")
	}
	return nil
}
