package draws

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/chance"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

// sample makes runs of four pauses around 1s, each placed in its window by draw.
func sample(maxDelay time.Duration, draw func(pause int) float64) Sample {
	policy := scenario.Policy{Attempts: 5, Delay: time.Second, Multiplier: 1, MaxDelay: maxDelay, Jitter: 0.5}
	s := scenario.Scenario{Policy: policy}
	trace := &scenario.Trace{}
	for range 2000 {
		record := scenario.Record{Calls: []scenario.Call{{}}, Frozen: scenario.Never}
		var now time.Duration
		for pause := 1; pause <= 4; pause++ {
			now += min(model.Scale(time.Second, 0.5+draw(pause)), maxDelay)
			record.Calls = append(record.Calls, scenario.Call{Start: now, End: now})
		}
		s.Runs = append(s.Runs, scenario.Run{Script: []scenario.Step{{Err: scenario.Err{Sentinel: scenario.ErrConn}}}})
		trace.Records = append(trace.Records, record)
	}
	return Of(model.NewPlay(s, trace, nil), nil)
}

func TestFairDrawsHaveNoFlaw(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, maxDelay := range []time.Duration{time.Hour, 1200 * time.Millisecond, time.Second} {
		drawn := sample(maxDelay, func(int) float64 { return random.Float64() })
		assert.Len(t, drawn, 8000)
		assert.Nil(t, drawn.Stray())
		assert.Nil(t, drawn.Flaw(chance.Suspicious))
	}
}

func TestFlaws(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	kept := 0.0
	onlyFirst := func(later func() float64) func(int) float64 {
		return func(pause int) float64 {
			if pause == 1 {
				kept = random.Float64()
				return kept
			}
			return later()
		}
	}
	for _, test := range []struct {
		says string
		draw func(pause int) float64
	}{
		{"hardly varied", func(int) float64 { return 0.5 }},
		{"call after call", func(pause int) float64 { return float64(pause) / 5 }},
		{"all used the same draw", onlyFirst(func() float64 { return kept })},
		{"depends on the pause before", onlyFirst(func() float64 { kept = 1 - kept; return kept })},
		{"pause 2 had no jitter", onlyFirst(func() float64 { return 0.5 })},
		{"only a part", func(int) float64 { return random.Float64() / 2 }},
		{"not spread evenly", func(int) float64 { return math.Pow(random.Float64(), 1.25) }},
	} {
		flaw := sample(time.Hour, test.draw).Flaw(chance.Decisive)
		require.NotNil(t, flaw, test.says)
		assert.Contains(t, flaw.Message, test.says)
	}
}

func TestStray(t *testing.T) {
	stray := sample(time.Hour, func(pause int) float64 { return float64(pause) / 2.9 }).Stray()
	require.NotNil(t, stray)
	assert.Equal(t, 3, stray.Pause)
}
