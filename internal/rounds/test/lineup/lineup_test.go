package lineup

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/corpus"
)

// The corpus's own test holds each answer to its label.
func TestMembersAreLabelledAsTheRoundNeeds(t *testing.T) {
	answers := map[string]corpus.Answer{}
	for _, answer := range append(corpus.Right(), corpus.Wrong()...) {
		answers[answer.Name] = answer
	}
	sources := Sources()
	for _, right := range Rights() {
		require.Equal(t, answers[right.Name].Source, sources[right.Member], right.Name)
		assert.Empty(t, answers[right.Name].Loses, right.Name)
	}
	for _, fault := range Faults() {
		require.Equal(t, answers[fault.Name].Source, sources[fault.Member], fault.Name)
		assert.Equal(t, []string{fault.Rule()}, answers[fault.Name].Loses, fault.Name)
	}
}

func TestEachRuleHasTwoOrThreeFaults(t *testing.T) {
	counts := map[string]int{}
	for _, fault := range Faults() {
		counts[fault.Rule()]++
		rule, err := rules.Find(fault.Rule())
		require.NoError(t, err)
		assert.True(t, rule.FindsRaces || !fault.IsRace, "%s could pass unchecked", rule.ID)
	}
	for _, rule := range rules.All() {
		assert.Contains(t, []int{2, 3}, counts[rule.ID], rule.ID)
	}
}
