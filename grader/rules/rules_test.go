package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

func TestIDsAndPointsAreFixed(t *testing.T) {
	type points = map[string]int
	got := map[Stage]points{Core: {}, Production: {}, Polish: {}}
	for _, rule := range All() {
		got[rule.Stage][rule.ID] = rule.Points
	}
	assert.Equal(t, map[Stage]points{
		Core: {
			"success": 5, "attempts": 6, "backoff": 7, "no-final-pause": 4, "retry-filter": 6,
			"wrapped-errors": 5, "last-error": 6, "clock": 3, "wrap": 4, "defaults": 4,
		},
		Production: {
			"cap": 6, "jitter": 6, "cancel-before-call": 4, "cancel-during-pause": 6, "cancel-error": 4,
			"context-flow": 4, "goroutines": 6, "concurrency": 4, "panics": 2,
		},
		Polish: {"on-retry": 5, "invalid-policy": 3},
	}, got)
	assert.Len(t, ByStage(All()), 3, "a stage's rules stand together")
}

func TestEveryRuleIsComplete(t *testing.T) {
	for _, rule := range All() {
		assert.Len(t, rule.Hints, 3, rule.ID)
		texts := []string{rule.Statement, rule.Why, rule.FollowUp.Ask, rule.FollowUp.GoodReply}
		assert.NotContains(t, texts, "", rule.ID)
		assert.NotEmpty(t, rule.Examples, rule.ID)
		assert.NotEmpty(t, rule.Situations, "%s could be passed by doing nothing", rule.ID)
	}
}

func TestOnlyOnRetryNeedsTheHook(t *testing.T) {
	for _, rule := range All() {
		if rule.ID != onRetry {
			assert.NotContains(t, rule.Needs, "OnRetry", rule.ID)
		}
	}
}

// The judge tells values apart by name, and charges their owners.
func TestValuesAreNamedForWhatTheyDo(t *testing.T) {
	type name struct {
		dimension space.Dimension
		text      string
	}
	made := map[name]scenario.Scenario{}
	for _, rule := range All() {
		values := rule.Values
		for _, example := range rule.Examples {
			values = append(values, example.Values()...)
		}
		for _, value := range values {
			_, err := Find(value.Rule)
			require.NoError(t, err)
			key := name{value.Dimension, value.Name}
			s := space.At(value).Scenario()
			if before, known := made[key]; known {
				assert.Equal(t, scenario.Encode(before), scenario.Encode(s), "two values are called %q", value.Name)
			}
			made[key] = s
		}
	}
}

func TestInnermostPlace(t *testing.T) {
	const stack = `goroutine 7 [running]:
example.com/retrykata/grader/probe.(*run).guard.func1()
	example.com/retrykata/grader/probe/run.go:90 +0x1d
panic({0x5, 0x6})
	runtime/panic.go:860 +0x13a
math/rand/v2.(*Rand).Int64N(...)
	math/rand/v2/rand.go:74
main.Policy.pause(...)
	submission/file0.go:41 +0x2b
main.Do[...]()
	submission/file0.go:20 +0x9`
	assert.Equal(t, "submission/file0.go:41", innermostPlace(stack))
	assert.Empty(t, innermostPlace(""))
}
