package rules

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

// What the statement's terms work out to for a policy.

const (
	defaultCap = 30 * second
	tolerance  = 0.001 // how far a pause may be from what the rules give
)

func attemptsOf(p scenario.Policy) int        { return cmp.Or(p.Attempts, 3) }
func delayOf(p scenario.Policy) time.Duration { return cmp.Or(p.Delay, 500*ms) }
func capOf(p scenario.Policy) time.Duration {
	return cmp.Or(p.MaxDelay, max(defaultCap, delayOf(p)))
}

// base is the length of pause n before jitter.
func base(p scenario.Policy, n int) time.Duration {
	grown := float64(delayOf(p)) * math.Pow(cmp.Or(p.Multiplier, 2), float64(n-1))
	return time.Duration(math.Round(min(grown, float64(capOf(p)))))
}

// elapsed is the length of the first n pauses.
func elapsed(p scenario.Policy, n int) (sum time.Duration) {
	for i := 1; i <= n; i++ {
		sum += base(p, i)
	}
	return sum
}

func scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }

func near(got, want time.Duration) bool { return (got - want).Abs() <= scale(want, tolerance)+1 }

func retryable(p scenario.Policy, described scenario.Err) bool {
	if len(p.RetryOn) == 0 && p.RetryIf == scenario.NoPredicate {
		return true
	}
	err := described.Build()
	return p.RetryIf.Accepts(err) ||
		slices.ContainsFunc(p.RetryOn, func(target scenario.Err) bool { return errors.Is(err, target.Build()) })
}

// wantCalls is how many calls the run makes if its context stays live.
func (r run) wantCalls() int {
	for n := 1; n < attemptsOf(r.Policy); n++ {
		if !r.failed(n) || !retryable(r.Policy, r.Step(n).Err) {
			return n
		}
	}
	return attemptsOf(r.Policy)
}
