package rules

import (
	"bufio"
	"bytes"
	"go/parser"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/scenario"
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
	for i, rule := range All() {
		assert.Equal(t, i+1, rule.Number, rule.ID)
		assert.Len(t, rule.Hints, 3, rule.ID)
		assert.NotContains(t, []string{rule.Statement, rule.Why, rule.FollowUp.Ask, rule.FollowUp.GoodReply}, "", rule.ID)
		assert.NotEmpty(t, rule.cases(), rule.ID)
		for _, id := range rule.buildsOn {
			cause, err := Find(id)
			require.NoError(t, err)
			assert.Less(t, cause.Number, rule.Number, "%s builds on a later rule, which could make a cycle", rule.ID)
		}
	}
}

func scenariosOf(t *testing.T, stage Stage) []scenario.Scenario {
	selected, err := Select(stage, nil)
	require.NoError(t, err)
	return NewPlan(selected).scenarios
}

func TestCoreScenariosUseOnlyTheCore(t *testing.T) {
	reachDeadline := 0
	for _, s := range scenariosOf(t, Core) {
		policy := policyLiteral(s.Policy)
		assert.False(t, s.Policy.Jitter != 0 || s.Policy.OnRetry || s.Concurrent, policy)
		for i := range s.Runs {
			r := newPlay(scene{s}, &scenario.Trace{}).run(i)
			pauses := r.wantCalls() - 1
			assert.Equal(t, scenario.NoCancel, r.Context.Cancel, policy)
			assert.Less(t, base(s.Policy, pauses), min(capOf(s.Policy), defaultCap), policy)
			if r.Context.Deadline != 0 && r.Context.Deadline <= elapsed(s.Policy, pauses) {
				reachDeadline++
			}
		}
	}
	assert.Equal(t, 2, reachDeadline, "only those of beforeDeadline, which judges nothing after it")
}

func TestProductionScenariosCanDoWithoutTheHook(t *testing.T) {
	for _, rule := range All() {
		assert.Equal(t, rule.ID == "on-retry", rule.needs&scenario.OnRetry != 0, rule.ID)
	}
}

func TestScenariosKeepToTheStatedRanges(t *testing.T) {
	for _, s := range scenariosOf(t, Polish) {
		policy := policyLiteral(s.Policy)
		assert.False(t, s.Policy.Attempts > 2000 || s.Policy.MaxDelay > 24*time.Hour || s.Policy.Multiplier > 10, policy)
		_, err := parser.ParseExpr(policy)
		assert.NoError(t, err, "a policy can be pasted")
	}
}

func TestBrief(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 1: "1ns", 1234567 * time.Microsecond: "1.235s", 30 * second: "30s", 10 * time.Minute: "10m",
		80 * second: "1m20s", 90 * time.Minute: "1h30m", time.Hour: "1h", 70*time.Minute + 10*second: "1h10m10s",
	} {
		assert.Equal(t, want, brief(d))
	}
}

// FuzzTraceReader gives any bytes to the reader, and what it accepts to every check.
func FuzzTraceReader(f *testing.F) {
	calls := []scenario.Call{{SawDone: -1}, {Start: second, End: second, SawDone: -1}, {Start: 3 * second, End: 3 * second, SawDone: -1}}
	for n := range len(calls) + 1 {
		record := scenario.Record{Calls: calls[:n], Hooks: make([]scenario.Hook, n), Ending: scenario.Returned, End: 3 * second, Cancelled: -1}
		var frame bytes.Buffer
		require.NoError(f, scenario.WriteFrame(bufio.NewWriter(&frame), scenario.Trace{Records: []scenario.Record{record, record}}.Append(nil)))
		f.Add(frame.Bytes())
	}
	plan := NewPlan(All())
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := scenario.ReadFrame(bufio.NewReader(bytes.NewReader(data)))
		if err != nil {
			return
		}
		trace, err := scenario.DecodeTrace(frame)
		if err != nil || trace.Abort == scenario.NotAborted && len(trace.Records) == 0 {
			return
		}
		outcome, err := plan.Grade(func(batch []scenario.Scenario) ([]*scenario.Trace, error) {
			traces := make([]*scenario.Trace, len(batch))
			for i := range traces {
				traces[i] = &trace
			}
			return traces, nil
		})
		require.NoError(t, err)
		require.NotEmpty(t, outcome.ToFix(), "one trace cannot be right for every scenario")
	})
}
