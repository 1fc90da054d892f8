package rules

import (
	"math"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 21, ID: "invalid-policy", Stage: Polish, Points: 3,
		Statement: "A policy is invalid if `Attempts`, `Delay` or `MaxDelay` is negative, if `Multiplier` is neither 0 nor at least 1, or if `Jitter` is outside 0 to 1. A NaN `Multiplier` or `Jitter` is invalid too. Then `Do` and the wrapped function return an error at once, without calling `fn`, and nothing panics. All other policies are valid, among them `Jitter` 1 and a `Delay` above `MaxDelay`.",
		Why:       "Policies come from configuration. A typo should fail on the first call, not turn into a hot loop during the first outage.",
		Hints: []string{
			"which values make no sense, and which only look odd?",
			"Every comparison with NaN is false, so Jitter < 0 || Jitter > 1 lets it through. Validate before the defaults are applied.",
			"Check the five numbers at the top of Do, with math.IsNaN for the two floats. Wrap then needs no check of its own.",
		},
		FollowUp: Question{
			"Why return an error for a bad policy instead of repairing it?",
			"A repair hides the typo until an outage. An error shows it on the first call, and unlike a panic it spares the process.",
		},
		needs: scenario.Attempts | scenario.Delay | scenario.Multiplier | scenario.MaxDelay | scenario.Jitter,
		cases: func() (cases []testCase) {
			valid := attempts(3).script(succeeds) // so that only the validation is on trial
			ifItCalls := func(c testCase) testCase {
				return c.given(valid, "Do never called fn", func(r run) bool { return len(r.Calls) > 0 })
			}
			for _, others := range []scene{valid, valid.attempts(0).delay(0).multiplier(0).maxDelay(0), valid.attempts(1).jitter(0.5)} {
				for _, s := range []scene{
					others.attempts(-1), others.delay(-second), others.maxDelay(-second),
					others.multiplier(0.5), others.multiplier(math.NaN()),
					others.jitter(-0.1), others.jitter(1.5), others.jitter(math.NaN()),
				} {
					cases = append(cases, ifItCalls(each(s, checkRefused)))
				}
			}
			for _, s := range []scene{
				valid.attempts(-7), valid.delay(-1), valid.maxDelay(-1), valid.multiplier(-2),
				valid.multiplier(math.Nextafter(1, 0)), valid.multiplier(1e-9), valid.multiplier(math.Inf(-1)),
				valid.jitter(-1e-9), valid.jitter(math.Nextafter(1, 2)), valid.jitter(math.Inf(1)),
			} {
				cases = append(cases, ifItCalls(each(s, checkRefused)))
			}
			for _, s := range []scene{valid.attempts(-1), valid.multiplier(0.5), valid.jitter(math.NaN())} {
				cases = append(cases, throughWrap(s.then(succeeds), checkRefused))
			}
			edges := generate(9, 10, func(g generator, _ scene) scene {
				return valid.attempts(pick(g, 1, 2000)).delay(pick(g, 1, time.Hour)).multiplier(pick(g, 1.0, 10)).
					maxDelay(pick(g, 1, 24*time.Hour)).jitter(pick(g, 0.0, 1, 1))
			})
			for _, s := range append([]scene{
				valid.jitter(1), valid.delay(time.Minute).maxDelay(second), valid.maxDelay(second), valid.multiplier(1),
				valid.jitter(1e-9), valid.delay(time.Minute).maxDelay(0), valid.delay(0).maxDelay(10 * ms),
			}, edges...) {
				cases = append(cases, ifItCalls(each(s, checkAccepted)))
			}
			return cases
		},
	})
}

func checkRefused(r run) *finding {
	switch {
	case len(r.Calls) > 0:
		return r.fail("the policy is invalid, but fn was called").row("calls", "0", strconv.Itoa(len(r.Calls)))
	case r.returned() && r.Err.Nil:
		return r.fail("the policy is invalid, but the error was nil").row("error", "an error", "nil")
	case r.returned() && r.End != 0:
		return r.fail("Do waited before it refused the policy").span("then waits", 0, r.End)
	}
	return nil
}

func checkAccepted(r run) *finding {
	if len(r.Calls) == 0 && r.returned() && !r.Err.Nil {
		return r.fail("a valid policy was refused").row("error", "nil", r.Err.Text)
	}
	return nil
}
