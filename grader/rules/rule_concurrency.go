package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var concurrencyRule = Rule{
	ID:     concurrency,
	Stage:  Production,
	Points: 4,
	Statement: "Calls that run at the same time, with one `Policy` or one wrapped function, do not disturb or " +
		"delay each other, have no data race, and leave the `RetryOn` slice as it was.",
	Why: "A server shares one policy among all its requests. Shared state corrupts their counts, and a " +
		"lock held through a pause queues every request behind one failure.",
	Hints: []string{
		"what can two calls both reach, and does either write to it?",
		"Package variables, whatever Wrap captures, the array behind RetryOn and a *rand.Rand are all shared.",
		"Keep every changing value in a local variable of Do, only read RetryOn, and use the top-level functions " +
			"of math/rand/v2.",
	},
	FollowUp: Question{
		Ask: "Do takes its Policy by value. Does that make it safe to share?",
		GoodReply: "Mostly: the copy still shares the slice's array and the callbacks, so those are only read, " +
			"and must be safe to call at once.",
	},
	Values: []*space.Value{twoStaggered, twoInStep, afterACancel},
	Examples: []space.Point{
		space.At(twoStaggered),
		space.At(twoStaggered, throughWrap),
		space.At(twoStaggered, hook),
		space.At(besideOthers),
		space.At(besideOthers, throughWrap),
		space.At(afterACancel, throughWrap),
		space.At(twoStaggered, throughWrap, sameArgument, slowCalls, succeedsAtOnce),
		space.At(twoInStep, throughWrap, sameArgument, slowCalls),

		// Callers in step with each other, on every path, give the race detector its chance.
		busyPolicy.With(sixInStep),
		busyPolicy.With(sixInStep, throughWrap),
		busyPolicy.With(sixInStep, cancelledInPause2),
		emptyPolicy.With(sixInStep),
		emptyPolicy.With(sixInStep, throughWrap, succeedsSecond),

		space.At(crowd, slowCalls, succeedsSecond),
		space.At(crowd, slowCalls, succeedsSecond, throughWrap),
	},
	Check: checkRetryOnKept,
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return r.Play.Concurrent && r.Returned() && retried.Arose(r) },
		Missing: "no two callers retried at the same time",
	}),
	Encloses:   true,
	FindsRaces: true,
}

var (
	twoStaggered = atOnce("beside another caller", 2, 100*ms)
	twoInStep    = atOnce("in step with another caller", 2, 0)
	sixInStep    = atOnce("in step with five other callers", 6, 0)
	crowd        = atOnce("in a crowd", 70, 0)

	besideOthers = value(concurrency, space.Company, "beside callers that fare otherwise", func(s *scenario.Scenario) {
		run := *space.Main(*s)
		s.Concurrent = true
		s.Runs = []scenario.Run{
			{Bystander: true, After: 200 * ms, Script: []scenario.Step{{Err: errConn, Takes: 700 * ms}, {}}},
			{Bystander: true, After: 1100 * ms, Script: []scenario.Step{refusal}},
			{Bystander: true, After: 1500 * ms, Script: []scenario.Step{{}}},
			cancelledBystander,
			run,
		}
	})
	afterACancel = afterAnother(concurrency, "after a caller that was cancelled", cancelledBystander)

	cancelledBystander = scenario.Run{
		Bystander: true,
		Script:    []scenario.Step{{Err: errConn}},
		Context:   scenario.Context{Cancel: scenario.InCall, At: scenario.Moment{Call: 2}},
	}

	busyPolicy = space.At(capAt3s, slightJitter, hook, errorsVary,
		filterOf(retryFilter, "with RetryOn and RetryIf", scenario.AcceptsAll, errQuota, scenario.Err{}, errConn))
)

func atOnce(name string, callers int, gap time.Duration) *space.Value {
	return value(concurrency, space.Company, name, func(s *scenario.Scenario) {
		s.Concurrent = true
		s.Runs = slices.Repeat(s.Runs, callers)
		for i := range s.Runs {
			s.Runs[i].After = time.Duration(i) * gap
		}
	})
}

var (
	retryOnWritten = &evidence.Symptom{
		Hint: "Do has its own copy of the Policy: does it have its own copy of the array behind RetryOn?",
	}
	race = &evidence.Symptom{Whole: true}
)

func checkRetryOnKept(p *model.Play) *evidence.Finding {
	if !p.RetryOnChanged {
		return nil
	}
	return retryOnWritten.In(p.Judged[0], "the caller's RetryOn slice was written to")
}

// ClashIn returns the data race or the deadlock between the callers of a play, or nil. Neither can come
// of another rule's mistake, and a race is reported only once in a process. So this is for every play,
// even those that the judge otherwise does without.
func ClashIn(p *model.Play) *evidence.Finding {
	switch {
	case p.Raced:
		return race.In(p.Run(len(p.Runs)-1), "the race detector found a data race").At(p.Race)
	case p.Concurrent && p.Abort == scenario.Stalled:
		return fatalBreakdown(p).Finding
	}
	return nil
}
