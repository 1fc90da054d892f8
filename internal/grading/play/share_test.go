package play

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/scenario"
)

func TestShareOut(t *testing.T) {
	failing := func(attempts int, process scenario.Process) scenario.Scenario {
		run := scenario.Run{Script: []scenario.Step{{Err: scenario.Err{Sentinel: scenario.ErrConn}}}}
		policy := scenario.Policy{Attempts: attempts}
		return scenario.Scenario{Policy: policy, Runs: []scenario.Run{run}, Process: process}
	}
	const anywhere, first, second = scenario.AnyProcess, scenario.FirstProcess, scenario.SecondProcess
	batch := []scenario.Scenario{
		failing(2000, anywhere), failing(5000, anywhere), failing(2000, anywhere), failing(1, second),
	}

	assert.Equal(t, map[scenario.Process][]int{first: {1}, second: {3, 0, 2}}, shareOut(batch, true))
	assert.Equal(t, map[scenario.Process][]int{first: {0, 1, 2}, second: {3}}, shareOut(batch, false))

	small := []scenario.Scenario{failing(3, anywhere), failing(3, anywhere)}
	assert.Equal(t, map[scenario.Process][]int{first: {0, 1}}, shareOut(small, true))
}
