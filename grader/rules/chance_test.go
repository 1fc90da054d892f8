package rules

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These work out the odds that docs/grading.md states.

func TestOddsOfFailingARightAnswer(t *testing.T) {
	// A sample is tested as a whole, and in stretches of 70, by pause and by scene.
	samples := 0
	for _, s := range NewPlan([]Rule{all[11]}).scenarios {
		if s.Policy.Jitter > 0 {
			samples += 8 + len(s.Runs)*attemptsOf(s.Policy)/70
		}
	}
	const testsOfASample = 2*bins*(bins+1)/2 + 6 // each run of bins both ways, the cap, and the pairs
	odds := float64(samples*testsOfASample) * math.Exp(-damning)
	t.Logf("at most %d samples, odds below %.1e", samples, odds)
	assert.Less(t, odds, 1e-9)
}

// missed is the exact chance that neither test fires, when hits come at real odds and fair is expected.
func missed(n int, fair, real float64) (odds float64) {
	logFactorial := func(k int) float64 { value, _ := math.Lgamma(float64(k + 1)); return value }
	for k := range n + 1 {
		if !tooFew(k, n, fair) && !tooMany(k, n, fair) {
			ways := math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k))
			odds += ways * math.Pow(real, float64(k)) * math.Pow(1-real, float64(n-k))
		}
	}
	return odds
}

func TestOddsOfPassingAMistake(t *testing.T) {
	const oneScene, pooled = 4 * spreadRuns, 3 * 4 * spreadRuns
	for mistake, odds := range map[string]float64{
		"half the window":           missed(oneScene, 0.25, 0),
		"nine tenths of the window": missed(pooled, 0.05, 0),
		"two values":                missed(oneScene, 0.9, 0),
		"triangular":                missed(pooled, 0.5, 0.75),
		"one draw used again":       missed(3*spreadRuns, 0.04, 1),
		"none at the cap":           missed(70, 0.5, 0),
	} {
		odds *= 2 // it may pass the first hearing or the second
		t.Logf("%s: %.1e", mistake, odds)
		assert.Less(t, odds, 1e-6, mistake)
	}
	assert.Less(t, math.Pow(0.5, selectRepeats), 1e-6, "select picks the timer")
}

func TestUneven(t *testing.T) {
	grid := func(n int, shape func(float64) float64) (draws []float64) {
		for i := range n {
			draws = append(draws, shape((float64(i)+0.5)/float64(n)))
		}
		return draws
	}
	_, found := uneven(grid(900, func(u float64) float64 { return u }))
	assert.False(t, found)
	worst, found := uneven(grid(300, func(u float64) float64 { return u / 2 }))
	assert.True(t, found)
	assert.InDelta(t, 0.5, worst.to-worst.from, 1e-9)
}
