package rules

import (
	"math/rand/v2"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A generator draws scenes that no answer can be fitted to by reading the
// examples. Its seed is fixed, so every submission meets the same ones.
type generator struct{ *rand.Rand }

func newGenerator(stream uint64) generator { return generator{rand.New(rand.NewPCG(21, stream))} }

// generate returns n scenes, each made from a drawn policy.
func generate(stream uint64, n int, shape func(generator, scene) scene) []scene {
	g, scenes := newGenerator(stream), make([]scene, n)
	for i := range scenes {
		scenes[i] = shape(g, g.policy())
	}
	return scenes
}

// policy draws numbers whose pauses all stay under the default cap.
func (g generator) policy() scene {
	for {
		s := attempts(3 + g.IntN(10)).delay(g.between(10*ms, 2*second)).multiplier(float64(100+g.IntN(250)) / 100)
		if base(s.Policy, s.Policy.Attempts) < defaultCap {
			return s
		}
	}
}

func (g generator) between(low, high time.Duration) time.Duration {
	return (low + time.Duration(g.Int64N(int64(high-low)))).Truncate(ms)
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// exhaustions are scenes in which attempts run out, on errors that vary.
func exhaustions() []scene {
	return generate(1, 8, func(g generator, s scene) scene {
		var script []scenario.Step
		for range 3 {
			script = append(script, scenario.Step{
				Err: pick(g, errConn, errBusy, errQuota), Takes: pick(g, 0, g.between(ms, 3*second)), Again: g.IntN(3),
			})
		}
		return s.retryOn(errConn, errBusy, errQuota).script(script...)
	})
}

// recoveries are scenes in which a later call succeeds.
func recoveries() []scene {
	return generate(2, 4, func(g generator, s scene) scene {
		return s.script(failsTimes(1+g.IntN(s.Policy.Attempts-1)), slowly(succeeds, g.between(0, second)))
	})
}

// filterings are scenes with a drawn filter and drawn errors.
func filterings() []scene {
	return generate(3, 10, func(g generator, s scene) scene {
		errs := []scenario.Err{errConn, errBusy, errAuth, errQuota}
		script := []scenario.Step{fails(pick(g, errs...)), fails(pick(g, errs...)), fails(pick(g, errs...)), succeeds}
		g.Shuffle(len(errs), func(i, j int) { errs[i], errs[j] = errs[j], errs[i] })
		return s.attempts(6).delay(50 * ms).script(script...).retryOn(errs[:g.IntN(4)]...).
			retryIf(pick(g, scenario.NoPredicate, scenario.AcceptsBusy, scenario.AcceptsBusy, scenario.AcceptsNone))
	})
}

// cappings are scenes whose pauses reach MaxDelay.
func cappings() []scene {
	return generate(4, 5, func(g generator, s scene) scene {
		return s.maxDelay(g.between(s.Policy.Delay, base(s.Policy, s.Policy.Attempts-1)+ms))
	})
}

// interruptions are scenes whose context ends during a pause.
func interruptions() []scene {
	return generate(5, 6, func(g generator, s scene) scene {
		n := 1 + g.IntN(s.Policy.Attempts-2)
		if pick(g, true, false) {
			s = s.withCause()
		}
		if pick(g, true, false) {
			return s.cancelInPause(n)
		}
		return s.deadline(elapsed(s.Policy, n-1) + base(s.Policy, n)/2)
	})
}

// closeCalls are scenes that succeed just before a deadline, with attempts to spare.
func closeCalls() []scene {
	return generate(6, 4, func(g generator, s scene) scene {
		pauses := 1 + g.IntN(s.Policy.Attempts-1)
		return s.script(failsTimes(pauses), succeeds).deadline(scale(elapsed(s.Policy, pauses), 1.01))
	})
}

// sparse leaves out a drawn choice of the numbers that have defaults.
func (g generator) sparse(s scene) scene {
	return s.attempts(pick(g, 0, s.Policy.Attempts, s.Policy.Attempts)).delay(pick(g, 0, s.Policy.Delay, s.Policy.Delay)).
		multiplier(pick(g, 0, s.Policy.Multiplier, s.Policy.Multiplier)).maxDelay(pick(g, 0, s.Policy.MaxDelay, s.Policy.MaxDelay))
}

// medleys mix the production settings, for mistakes that show only in a combination.
func medleys() []scene {
	return generate(7, 36, func(g generator, s scene) scene {
		s = g.sparse(s.attempts(min(s.Policy.Attempts, 7)).maxDelay(pick(g, time.Hour, g.between(10*ms, 400*ms), g.between(10*ms, 3*second)))).
			jitter(pick(g, 0, 0, 0.1, 0.6, 1))
		s.Policy.OnRetry, s.Wrapped = pick(g, true, false), pick(g, true, false, false)
		step := scenario.Step{Takes: pick(g, 0, 0, 50*ms), Err: pick(g, errConn, errConn, in(scenario.Wrapped, errBusy),
			scenario.Err{Sentinel: scenario.Canceled}, scenario.Err{Sentinel: scenario.DeadlineExceeded})}
		s = s.retryOn().retryIf(pick(g, scenario.NoPredicate, scenario.AcceptsAll)).script(fails(errConn), step)

		n := 1 + g.IntN(attemptsOf(s.Policy)-1)
		inPause := elapsed(s.Policy, n-1) + time.Duration(n-1)*step.Takes + base(s.Policy, n)/2
		if pick(g, true, false) {
			s = s.withCause()
		}
		return pick(g, s, s.deadline(time.Hour), s.deadline(inPause), s.cancelInPause(n),
			s.cancel(scenario.InCall, n, 0), s.deadline(inPause).cancel(scenario.InCall, n, 0))
	})
}
