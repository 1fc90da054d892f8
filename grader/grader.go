// Package grader grades an implementation of the retry kata from a Go test.
package grader

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"example.com/retrykata/grader/inprocess"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/probe"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
)

// Run checks an implementation against every rule, each in a subtest named after it:
//
//	func TestRules(t *testing.T) { grader.Run(t, retry.Do, retry.Wrap) }
//
// It plays on a fake clock in the test's own process, so a debugger works. That
// leaves out other types than these, and what takes a process of its own: a fixed
// seed, an endless loop, a crash, a goroutine or timer kept from one test to the
// next. Calls of Do overlap only for concurrency, which without -race can fail but
// not pass. Leaks are looked for in the whole process, so do not run it beside
// parallel tests.
func Run[Policy any](
	t *testing.T,
	do func(context.Context, Policy, func(context.Context) (int, error)) (int, error),
	wrap func(Policy, func(context.Context, string) (int, error)) func(context.Context, string) (int, error),
) {
	t.Helper()
	player := inprocess.NewPlayer(t, inprocess.Subject(do, wrap))
	// Stage by stage, so that a crash in one leaves the results of those before it.
	var together []rules.Rule
	for _, stage := range rules.ByStage(rules.All()) {
		var apart []rules.Rule
		for _, rule := range stage.Rules {
			if rule.FindsRaces {
				together = append(together, rule)
			} else {
				apart = append(apart, rule)
			}
		}
		runRules(t, apart, player.PlayApart)
	}
	// Callers overlap last of all, since a lock that they jam stays held.
	runRules(t, together, player.Play)
}

// runRules grades the rules at once, when the first of their subtests is run.
func runRules(t *testing.T, group []rules.Rule, play judge.Player) {
	t.Helper()
	grade := sync.OnceValues(func() (judge.Outcome, error) { return judge.NewPlan(group).Grade(play) })
	for i, rule := range group {
		t.Run(rule.ID, func(t *testing.T) {
			outcome, err := grade()
			if err != nil {
				t.Fatal(err)
			}
			report(t, outcome.Verdicts[i])
		})
	}
}

// IsStub reports whether do is still the kata's stub.
func IsStub[Policy any](
	t *testing.T,
	do func(context.Context, Policy, func(context.Context) (int, error)) (int, error),
) bool {
	t.Helper()
	succeeds := rules.Basics[0].Point.Scenario()
	traces, _ := inprocess.NewPlayer(t, inprocess.Subject(do, nil)).Play([]scenario.Scenario{succeeds})
	return traces[0].IsStub()
}

func report(t *testing.T, v judge.Verdict) {
	t.Helper()
	switch {
	case v.Status == judge.Blocked && v.BlockedBy != "":
		t.Errorf("blocked: %s; fix %s first", v.Message, v.BlockedBy)
	case v.Status == judge.Blocked:
		t.Errorf("blocked: %s", v.Message)
	case v.Status == judge.Fail:
		t.Error(describe(v))
	case v.Rule.FindsRaces && !probe.DetectsRaces:
		t.Skip("nothing failed, but data races go unchecked without -race")
	}
}

func describe(v judge.Verdict) string {
	lines := []string{v.Message, v.Evidence.Policy, v.Evidence.Story}
	for _, row := range v.Evidence.Timeline {
		if row.Want != "" {
			line := fmt.Sprintf("%s: want %s, got %s  %s", row.Label, row.Want, row.Got, row.Note)
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	lines = append(lines, "hint: "+v.Hint, v.Evidence.Stack)
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
