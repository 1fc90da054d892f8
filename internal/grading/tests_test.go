package grading

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/rounds/test/hunt"
	"example.com/retrykata/internal/rounds/test/lineup"
)

func TestARuleIsEarnedByCatchingAllItsFaults(t *testing.T) {
	type catches = map[lineup.Member]hunt.Catch
	rule := rules.Rule{ID: "cap", Points: 6}
	faults := []lineup.Fault{
		{Member: 1, Name: "cap/a", Symptom: "too long", Hint: "measure"},
		{Member: 2, Name: "cap/b", Symptom: "too short", Hint: "wait"},
		{Member: 3, Name: "wrap/c"},
	}
	for _, test := range []struct {
		catches       catches
		points        int
		message, hint string
	}{
		{catches{1: {Test: "A"}, 2: {Test: "A"}}, 6, "caught by A", ""},
		{catches{1: {Test: "A"}, 2: {Test: "B"}}, 6, "caught by A, B", ""},
		{catches{1: {Test: "A"}, 3: {Test: "A"}}, 0, "1 of 2 faults got through: too short", "wait"},
		{catches{1: {Test: "A", ByLuck: true}}, 0, "2 of 2 faults got through: too long", "A caught it on some runs"},
	} {
		mark := markOfCatches(rule, faults, test.catches)
		assert.Equal(t, test.points, mark.Points, test.message)
		assert.Equal(t, test.message, mark.Message)
		assert.Contains(t, mark.Hint, test.hint)
	}
}

func TestATestsOutputLosesItsPadding(t *testing.T) {
	const printed = "    a_test.go:3: \n        \tError Trace:\tsubmission/file0.go:3\n" +
		"        \tError:      \tShould be true\n        \tTest:       \tTestIt\n"
	assert.Equal(t, "a_test.go:3:\nError: Should be true", withoutPadding(printed))
}
