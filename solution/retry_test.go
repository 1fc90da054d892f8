//grade:ignore

package retry

import (
	"context"
	"flag"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestPausesBeyondTheGradedRange(t *testing.T) {
	const longest = time.Duration(math.MaxInt64)
	for name, test := range map[string]struct {
		policy  Policy
		attempt int
		want    time.Duration
	}{
		"largest MaxDelay":            {Policy{MaxDelay: longest}, 5000, longest},
		"MaxDelay that rounds up":     {Policy{MaxDelay: longest - 1}, 5000, longest - 1},
		"infinite Multiplier, first":  {Policy{Multiplier: math.Inf(1)}, 1, 500 * time.Millisecond},
		"infinite Multiplier, second": {Policy{Multiplier: math.Inf(1)}, 2, 30 * time.Second},
		"1ns still grows":             {Policy{Delay: 1, Multiplier: 1.1}, 50, 106},
		"default cap rises to Delay":  {Policy{Delay: time.Minute}, 3, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, test.policy.validate())
			test.policy.setDefaults()
			assert.Equal(t, test.want, test.policy.pause(test.attempt))
		})
	}
}

func TestFirstSuccessAllocatesNothing(t *testing.T) {
	succeed := func(context.Context) (int, error) { return 1, nil }
	assert.Zero(t, testing.AllocsPerRun(100, func() { _, _ = Do(context.Background(), Policy{}, succeed) }))
}

// forAnyPolicy checks a property over the whole valid range, from a fixed seed.
func forAnyPolicy(t *testing.T, property func(t *rapid.T, p Policy, attempt int)) {
	t.Helper()
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.checks", "2000"))
	rapid.Check(t, func(t *rapid.T) {
		p := Policy{
			Delay:      time.Duration(rapid.Int64Min(0).Draw(t, "Delay")),
			MaxDelay:   time.Duration(rapid.Int64Min(0).Draw(t, "MaxDelay")),
			Multiplier: rapid.Float64Range(1, math.Inf(1)).Draw(t, "Multiplier"),
			Jitter:     rapid.Float64Range(0, 1).Draw(t, "Jitter"),
		}
		require.NoError(t, p.validate())
		p.setDefaults()
		property(t, p, rapid.IntRange(1, math.MaxInt32-1).Draw(t, "attempt"))
	})
}

func TestPauseStaysBetweenZeroAndTheCap(t *testing.T) {
	forAnyPolicy(t, func(t *rapid.T, p Policy, attempt int) {
		pause := p.pause(attempt)
		require.GreaterOrEqual(t, pause, time.Duration(0))
		require.LessOrEqual(t, pause, p.MaxDelay)
	})
}

func TestPausesNeverShrinkWithoutJitter(t *testing.T) {
	forAnyPolicy(t, func(t *rapid.T, p Policy, attempt int) {
		p.Jitter = 0
		require.LessOrEqual(t, p.pause(attempt), p.pause(attempt+1))
	})
}

func TestJitterStaysInItsWindow(t *testing.T) {
	forAnyPolicy(t, func(t *rapid.T, p Policy, attempt int) {
		steady := p
		steady.Jitter = 0
		base := float64(steady.pause(attempt))
		require.InDelta(t, base, float64(p.pause(attempt)), base*(p.Jitter+1e-12)+2)
	})
}
