package rules

import (
	"time"

	"example.com/retrykata/grader/scenario"
)

// Scenes and premises that several rules use. A scene is played once.

// ifItRetries guards a rule that an answer with no retries would meet for free.
func ifItRetries(c testCase) testCase {
	return c.given(oneRetry(), "Do never retried", retried)
}

func oneRetry() scene { return attempts(4).script(fails(errConn), succeeds) }

func retried(r run) bool { return len(r.Calls) > 1 }

// ifItFilters guards a case that needs RetryOn to tell one bare error from another.
func ifItFilters(c testCase) testCase {
	return c.given(attempts(5).script(fails(errConn), fails(errAuth)),
		"RetryOn does not yet tell one plain error from another", func(r run) bool { return len(r.Calls) == 2 })
}

// marathon is the longest run that the core rules see. It grows, but slowly.
func marathon() scene {
	return attempts(2000).delay(10*ms).multiplier(1.002).retryOn(errConn, errBusy).script(failsTimes(1999), fails(errBusy))
}

// ifGrowthIsTame guards a long run, which faulty growth would make last for ever.
func ifGrowthIsTame(c testCase) testCase {
	return c.given(attempts(4).delay(10*ms).multiplier(1.002), "",
		func(r run) bool { return r.pauses() > 1 && r.pause(r.pauses()) < r.pause(1)*11/10 }).optional()
}

// plateau goes on at the cap until any way of working out the growth has overflowed.
func plateau() scene { return attempts(1100).maxDelay(3 * second) }

// opening is the first scene of each process. Anything that a submission does
// only once, such as seeding or starting a helper, happens here.
func opening(process scenario.Process) scene {
	s := attempts(9).delay(2 * second).multiplier(1).jitter(0.5).after(7*second + time.Duration(process)*time.Hour)
	s.Process, s.FindLeaks = process, process == scenario.FirstProcess
	return s
}

// throughWrap repeats a case on a wrapped function, if Wrap works at all.
func throughWrap(s scene, check func(run) *finding) testCase {
	return ifWrapWorks(each(s.wrapped(), check))
}

func ifWrapWorks(c testCase) testCase {
	return c.given(oneRetry().wrapped(), "", func(r run) bool {
		return len(r.Calls) == 2 && r.Calls[1].OwnArgument && r.Calls[1].OwnValue && checkSuccess(r) == nil
	}).optional()
}

// lateCancel is cancelled after many attempts.
func lateCancel() scene { return marathon().attempts(80).cancelInPause(70) }

// variants repeats a check with each setting that may send Do down another
// path. A setting that breaks Do outright is left to its own rule.
func variants(s scene, check func(run) *finding) []testCase {
	cases := []testCase{throughWrap(s, check)}
	for _, with := range []func(scene) scene{
		scene.nilClock, scene.onRetry,
		func(s scene) scene { return s.jitter(0.1) },
		func(s scene) scene { return s.maxDelay(second) },
	} {
		cases = append(cases, each(with(s), check).given(with(oneRetry()), "", run.returned).optional())
	}
	return cases
}

// overMedleys applies a check to each medley whose settings work at all.
func overMedleys(check func(run) *finding) (cases []testCase) {
	for _, s := range medleys() {
		c := each(s, check).given(oneRetry().jitter(0.1).onRetry(), "", run.returned).
			given(oneRetry().retryOn().maxDelay(second), "", retried).optional()
		if s.Wrapped {
			c = ifWrapWorks(c)
		}
		cases = append(cases, c)
	}
	return cases
}

// instantPauses has pauses that often come out as no time at all.
func instantPauses() scene { return attempts(5).delay(1).multiplier(1).jitter(1) }

func ifInstantPausesWork(c testCase) testCase {
	return c.given(instantPauses().attempts(40), "", run.returned).optional()
}
