package judge

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/chance"
	"example.com/retrykata/grader/draws"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/space"
)

// These work out the odds that docs/grading.md states.

func TestOddsOfFailingARightAnswer(t *testing.T) {
	// At worst, every case with jitter looks suspicious, and has a larger sample drawn.
	samples := 0
	for _, c := range fullPlan.cases {
		if model.ScheduleOf(c.built.Policy).Jittered() {
			samples++
		}
	}
	require.Greater(t, samples, 20)
	odds := float64(samples*draws.TestsOfFlaw) * math.Exp(-float64(chance.Decisive))
	t.Logf("at most %d samples, odds below %.1e", samples, odds)
	assert.Less(t, odds, 1e-9)
}

// missed is the exact chance that n draws pass the bar, when a part of the window has another share than is fair.
func missed(bar chance.Bar, n int, fair, actual, slack float64) (odds float64) {
	logFactorial := func(k int) float64 {
		value, _ := math.Lgamma(float64(k + 1))
		return value
	}
	for k := range n + 1 {
		if !bar.TooFew(k, n, fair-slack) && !bar.TooMany(k, n, fair+slack) {
			ways := logFactorial(n) - logFactorial(k) - logFactorial(n-k)
			odds += math.Exp(ways + float64(k)*math.Log(actual) + float64(n-k)*math.Log(1-actual))
		}
	}
	return odds
}

// largestSample returns the most draws that the plan takes from a window which the cap cuts, or leaves whole.
func largestSample(cut bool) (most int) {
	for _, c := range fullPlan.cases {
		schedule := model.ScheduleOf(c.built.Policy)
		pauses := space.Calls(c.built.Scenario) - 1
		base := schedule.Base(pauses)
		isCut := schedule.Window(pauses).High == schedule.Cap && base < schedule.Cap
		if schedule.Jitter >= 0.5 && base < schedule.Cap && isCut == cut {
			most = max(most, pauses*len(c.built.Runs))
		}
	}
	return most
}

func TestOddsOfPassingAMistake(t *testing.T) {
	whole := largestSample(false)
	cut := largestSample(true)
	for _, mistake := range []struct {
		name         string
		n            int
		fair, actual float64
	}{
		{"a power of 0.8", whole, 0.25, math.Pow(0.25, 1/0.8)},
		{"a power of 1.25", whole, 0.2, math.Pow(0.2, 1/1.25)},
		{"triangular", whole, 0.5, 0.75},
		// The cap is at 0.7 of the window, so mirroring doubles the draws above 0.4 of it.
		{"mirrored at the cap", cut, 0.55, 0.55 * 0.7},
	} {
		require.Greater(t, mistake.n, 400, mistake.name)
		const slack = 0.004
		first := missed(chance.Subtle, mistake.n, mistake.fair, mistake.actual, slack)
		second := missed(chance.Decisive, 4*mistake.n, mistake.fair, mistake.actual, slack)
		t.Logf("%s: %.1e", mistake.name, first+second)
		assert.Less(t, first+second, 1e-6, mistake.name)
	}
}
