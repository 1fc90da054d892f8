package inprocess

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/scenario"
	retry "example.com/retrykata/solution"
)

func TestWhatNeedsMoreIsSkipped(t *testing.T) {
	fails := scenario.Run{Script: []scenario.Step{{Err: scenario.Err{Sentinel: scenario.ErrConn}}}}
	one := []scenario.Run{fails}
	batch := []scenario.Scenario{
		{Runs: one, Process: scenario.SecondProcess},
		{Runs: one, Types: scenario.Slices},
		{Runs: one, Wrapped: true},
		{Runs: []scenario.Run{fails, fails}, Concurrent: true},
		{Runs: one},
	}
	player := NewPlayer(t, Subject(retry.Do[int], nil))

	apart, err := player.PlayApart(batch)
	require.NoError(t, err)
	for _, trace := range apart[:4] {
		assert.Equal(t, scenario.Skipped, trace.Abort)
	}
	assert.Equal(t, 1500*time.Millisecond, apart[4].Records[0].End)

	together, err := player.Play(batch)
	require.NoError(t, err)
	assert.Len(t, together[3].Records, 2)
}
