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
