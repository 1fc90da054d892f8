package judge

import (
	"go/parser"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var fullPlan = NewPlan(rules.All())

func TestCoreScenariosUseOnlyTheCore(t *testing.T) {
	reachDeadline := 0
	for _, c := range NewPlan(rules.ByStage(rules.All())[0].Rules).cases {
		s := c.built.Scenario
		schedule := model.ScheduleOf(s.Policy)
		calls := space.Calls(s)
		run := space.Main(s)
		assert.False(t, s.Policy.Jitter != 0 || bool(s.Policy.OnRetry) || s.Concurrent, c.point)
		assert.Equal(t, scenario.NoCancel, run.Context.Cancel, c.point)
		assert.Less(t, schedule.Base(calls-1), min(schedule.Cap, model.DefaultCap), c.point)
		if run.Context.Deadline != 0 && run.Context.Deadline <= model.EndOfCall(s.Policy, run, calls) {
			reachDeadline++
		}
	}
	assert.Equal(t, 3, reachDeadline, "only those of backoff, which judges nothing after the deadline")
}

func TestScenariosKeepToTheStatedRanges(t *testing.T) {
	for _, c := range fullPlan.cases {
		policy := c.built.Policy
		assert.True(t, c.built.legal, c.point)
		assert.False(t, policy.Attempts > 2000 || policy.MaxDelay > 24*time.Hour || policy.Multiplier > 10, c.point)
		_, err := parser.ParseExpr(evidence.PolicyLiteral(policy))
		assert.NoError(t, err, "a policy can be pasted")
	}
}

func TestEverySoundPairOfValuesIsPlayed(t *testing.T) {
	var values []*space.Value
	for _, rule := range rules.All() {
		values = append(values, rule.Values...)
	}
	pairs := 0
	for i, a := range values {
		for _, b := range values[:i] {
			if a.Dimension == b.Dimension || !space.At(a, b).Sound() {
				continue
			}
			pairs++
			holds := func(c testCase) bool { return c.point[a.Dimension] == a && c.point[b.Dimension] == b }
			assert.True(t, slices.ContainsFunc(fullPlan.cases, holds), "%s", space.At(a, b))
		}
	}
	t.Logf("%d values, %d pairs, %d cases", len(values), pairs, len(fullPlan.cases))
	assert.Greater(t, pairs, 1000)
}

func TestARuleSetHasRoomForEveryRule(t *testing.T) {
	assert.NotZero(t, ruleSet(1)<<(len(rules.All())-1))
}

func TestThePlanIsTheSameEachTime(t *testing.T) {
	keys := func(plan *Plan) (keys []string) {
		for _, c := range plan.cases {
			keys = append(keys, c.built.key.Value())
		}
		return keys
	}
	assert.Equal(t, keys(fullPlan), keys(NewPlan(rules.All())))
}
