package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 18, ID: "concurrency", Stage: Production, Points: 4,
		Statement: "Calls that run at the same time, with one `Policy` or one wrapped function, do not disturb or delay each other, have no data race, and leave the `RetryOn` slice as it was.",
		Why:       "A server shares one policy among all its requests. Shared state corrupts their counts, and a lock held through a pause queues every request behind one failure.",
		Hints: []string{
			"what can two calls both reach, and does either write to it?",
			"Package variables, whatever Wrap captures, the array behind RetryOn and a *rand.Rand are all shared.",
			"Keep every changing value in a local variable of Do, only read RetryOn, and use the top-level functions of math/rand/v2.",
		},
		FollowUp: Question{
			"Do takes its Policy by value. Does that make it safe to share?",
			"Mostly: the copy still shares the slice's array and the callbacks, so those are only read, and must be safe to call at once.",
		},
		buildsOn: []string{"wrap"},
		cases: func() []testCase {
			mixed := attempts(4).retryOn(errQuota, errConn, errBusy, errConn).
				script(fails(errConn)).
				then(slowly(fails(errBusy), 700*ms), succeeds).after(300*ms).
				then(fails(errConn), fails(errAuth)).after(1100 * ms).
				then(succeeds).after(1500 * ms).background().
				then(fails(errBusy)).after(1700 * ms).cancelInPause(2).
				then(fails(errConn)).after(1900 * ms).deadline(time.Hour)
			crowd := attempts(3).script(slowly(fails(errConn), 100*ms), succeeds)
			crowd.Runs = slices.Repeat(crowd.Runs, 70)

			// Callers in step with each other, on every path, give the race detector its chance.
			inStep := mixed
			inStep.Runs = slices.Repeat(mixed.Runs, 3)
			for i := range inStep.Runs {
				inStep.Runs[i].After = 0
			}
			busy := inStep.retryOn(errQuota, scenario.Err{}, errConn).maxDelay(3 * second).jitter(0.1).onRetry().retryIf(scenario.AcceptsBusy)
			bare := inStep.attempts(0).delay(0).multiplier(0).maxDelay(0).nilClock()

			raceless := func(s scene) testCase {
				return whole(atOnce(s), checkSharing).given(alone(s), "", run.returned).optional()
			}
			return []testCase{
				ifItRetries(undisturbed(attempts(3).then(fails(errConn)).after(300 * ms))),
				undisturbed(mixed),
				ifWrapWorks(undisturbed(mixed.wrapped())),
				raceless(busy), ifWrapWorks(raceless(busy.wrapped())),
				raceless(bare), ifWrapWorks(raceless(bare.wrapped())),
				inCrowd(crowd), ifWrapWorks(inCrowd(crowd.wrapped())),
				ifWrapWorks(against(mixed, mixed.wrapped(), alike("after other calls of the wrapped function"))),
			}
		},
	})
}

func atOnce(s scene) scene {
	s.Concurrent = true
	return s
}

func alone(s scene) scene {
	s.Runs = s.Runs[:1]
	return s
}

func inCrowd(s scene) testCase {
	return together([]scene{alone(s), atOnce(s)}, func(plays []play) *finding {
		return first(plays[1].runs(), func(r run) *finding { return sameCourse(plays[0].run(0), r, "in a crowd") })
	})
}

// undisturbed compares callers that overlap with the same callers one after another.
func undisturbed(s scene) testCase {
	inTurn := s
	inTurn.Wrapped = false
	return against(inTurn, atOnce(s), func(c control, p play) *finding {
		if found := alike("beside other callers")(c, p); found != nil {
			return found
		}
		return checkSharing(p)
	})
}

func checkSharing(p play) *finding {
	switch {
	case p.RetryOnChanged:
		return p.fail("the caller's RetryOn slice was written to")
	case p.Raced:
		return p.fail("the race detector found a data race").at(p.Race)
	}
	return nil
}
