package rules

import (
	"cmp"
	"time"
)

func init() {
	define(Rule{
		Number: 10, ID: "defaults", Stage: Core, Points: 4,
		Statement: "A zero `Attempts`, `Delay`, `Multiplier` or `Clock` takes its default, whatever the other fields hold. Leaving the others out does not shorten a pause of under 30s. So `Policy{}` and the first example work.",
		Why:       "Go fills what a caller leaves out with zeros. Taken literally they mean no calls at all, or a hot loop with no pause.",
		Hints: []string{
			"what does each field hold when the caller leaves it out?",
			"The comments on Policy give the defaults. Each field needs its own test for zero, and zero never means a limit of zero.",
			"p is your own copy. At the top of Do, replace each zero field with its default, and a nil Clock with clock.New().",
		},
		FollowUp: Question{
			"How does a caller use this with no settings, and with just one?",
			"Policy{} works, and each zero field takes its own default. The price is that zero cannot be asked for.",
		},
		cases: func() []testCase {
			// Each default is compared with the same value written out.
			as := func(written, left scene, setting string) testCase {
				return ifItRetries(against(written, left, alike(setting)))
			}
			usual, other := attempts(3).delay(500*ms), attempts(4).delay(70*ms).multiplier(3)
			bare := attempts(0).delay(0).multiplier(0).maxDelay(0).nilClock()
			cases := []testCase{
				as(other.attempts(3), other.attempts(0), "with Attempts left out"),
				as(other.delay(500*ms), other.delay(0), "with Delay left out"),
				as(other.multiplier(2), other.multiplier(0), "with Multiplier left out"),
				as(other, other.nilClock(), "with Clock left out"),
				as(usual.attempts(7), usual.attempts(7).maxDelay(0), "with MaxDelay left out"),
				as(usual, bare.attempts(3).delay(500*ms), "in the first example"),
				as(usual.retryOn(), bare.retryOn(), "with Policy{}"),
				as(usual.attempts(1), bare.attempts(1), "with only Attempts set"),
				as(usual.delay(3*second), bare.delay(3*second).background(), "with only Delay set"),
				as(usual.multiplier(1.5), bare.multiplier(1.5), "with only Multiplier set"),
				as(usual.attempts(12).delay(10*ms), usual.attempts(12).delay(10*ms).maxDelay(0), "with MaxDelay left out"),
				as(usual.maxDelay(2*second), bare.maxDelay(2*second), "with only MaxDelay set"),
				as(usual.deadline(time.Hour), bare.deadline(time.Hour), "with the numbers left out"),
			}
			for _, s := range generate(8, 6, func(g generator, s scene) scene { return g.sparse(s.attempts(4)) }) {
				p := s.Policy
				written := s.attempts(attemptsOf(p)).delay(delayOf(p)).multiplier(cmp.Or(p.Multiplier, 2)).maxDelay(time.Hour)
				cases = append(cases, as(written, s, "with some numbers left out"))
			}
			return cases
		},
	})
}
