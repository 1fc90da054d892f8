package rules

import (
	"math"
	"slices"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/space"
)

var invalidPolicyRule = Rule{
	ID:     invalidPolicy,
	Stage:  Polish,
	Points: 3,
	Statement: "A policy is invalid if `Attempts`, `Delay` or `MaxDelay` is negative, if `Multiplier` is neither " +
		"0 nor at least 1, or if `Jitter` is outside 0 to 1. A NaN `Multiplier` or `Jitter` is invalid too. Then " +
		"`Do` and the wrapped function return an error at once, without calling `fn`, and nothing panics. All " +
		"other policies are valid, among them `Jitter` 1 and a `Delay` above `MaxDelay`.",
	Why: "Policies come from configuration. A typo should fail on the first call, not turn into a hot loop " +
		"during the first outage.",
	Hints: []string{
		"which values make no sense, and which only look odd?",
		"Every comparison with NaN is false, so Jitter < 0 || Jitter > 1 lets it through. Validate before the " +
			"defaults are applied.",
		"Check the five numbers at the top of Do, with math.IsNaN for the two floats. Wrap then needs no check " +
			"of its own.",
	},
	FollowUp: Question{
		Ask: "Why return an error for a bad policy instead of repairing it?",
		GoodReply: "A repair hides the typo until an outage. An error shows it on the first call, and unlike a " +
			"panic it spares the process.",
	},
	Needs:    []string{"Attempts", "Delay", "Multiplier", "MaxDelay", "Jitter"},
	Examples: slices.Concat(invalidPolicies(), oddButValidPolicies()),
	Check:    checkRefused,
	Situations: []*Situation{called, {
		Invalid: true,
		Arose:   (*model.Run).Returned,
		Missing: "Do never returned for an invalid policy",
	}},
}

// With a first call that succeeds, only the validation is on trial.
var validated = space.At(succeedsAtOnce)

func invalidPolicies() (points []space.Point) {
	plainly := []*space.Value{
		attemptsOf(invalidPolicy, -1), delayOf(invalidPolicy, -second), maxDelayOf(invalidPolicy, -second),
		multiplierOf(invalidPolicy, 0.5), multiplierOf(invalidPolicy, math.NaN()),
		jitterOf(invalidPolicy, -0.1), jitterOf(invalidPolicy, 1.5), jitterOf(invalidPolicy, math.NaN()),
	}
	barely := []*space.Value{
		attemptsOf(invalidPolicy, -7), delayOf(invalidPolicy, -1), maxDelayOf(invalidPolicy, -1),
		multiplierOf(invalidPolicy, -2), multiplierOf(invalidPolicy, math.Nextafter(1, 0)),
		multiplierOf(invalidPolicy, 1e-9), multiplierOf(invalidPolicy, math.Inf(-1)),
		jitterOf(invalidPolicy, -1e-9), jitterOf(invalidPolicy, math.Nextafter(1, 2)),
		jitterOf(invalidPolicy, math.Inf(1)),
	}
	for _, bad := range slices.Concat(plainly, barely) {
		points = append(points, validated.With(bad))
	}
	settings := []space.Point{emptyPolicy, space.At(oneAttempt, halfJitter, hook), space.At(throughWrap, inTurn(2))}
	for _, others := range settings {
		for _, bad := range plainly {
			points = append(points, validated.Over(others).With(bad))
		}
	}
	return points
}

// oddButValidPolicies has the corners of the stated ranges. The success check sees if one is refused.
func oddButValidPolicies() (points []space.Point) {
	for _, tries := range []int{1, 2000} {
		for _, delay := range []time.Duration{1, time.Hour} {
			for _, limit := range []time.Duration{1, 24 * time.Hour} {
				corner := validated.With(
					attemptsOf(invalidPolicy, tries),
					delayOf(invalidPolicy, delay),
					maxDelayOf(invalidPolicy, limit),
				)
				points = append(points, corner.With(noGrowth, fullJitter), corner.With(tenfoldGrowth))
			}
		}
	}
	return append(points,
		validated.With(jitterOf(invalidPolicy, 1e-9)),
		validated.With(delayOf(invalidPolicy, time.Minute), maxDelayLeftOut),
		validated.With(delayLeftOut, maxDelayOf(invalidPolicy, 10*ms)))
}

var acceptedInvalid = &evidence.Symptom{}

func checkRefused(p *model.Play) *evidence.Finding {
	for _, r := range p.Judged {
		switch {
		case r.Want.Valid():
			return nil
		case len(r.Calls) > 0:
			return acceptedInvalid.In(r, "the policy is invalid, but fn was called").Calls(0)
		case r.Returned() && r.Err.Nil:
			return acceptedInvalid.In(r, "the policy is invalid, but the error was nil").Result("an error")
		case r.Returned() && r.End != 0:
			return acceptedInvalid.In(r, "Do waited before it refused the policy").Span("then waits", 0, r.End).
				About(evidence.ExtraWait, 0)
		}
	}
	return nil
}
