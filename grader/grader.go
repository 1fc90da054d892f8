// Package grader grades an implementation of the retry kata from a Go test.
package grader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/retrykata/grader/probe"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
)

// Run checks an implementation against every rule, each in a subtest named after it:
//
//	func TestRules(t *testing.T) { grader.Run(t, retry.Do, retry.Wrap) }
//
// It plays on a fake clock in the test's own process, so a debugger works.
// That leaves out what takes a process of its own (a fixed seed, an endless
// loop, a crash, a goroutine or timer kept from one test to the next) and,
// without -race, data races. Leaks are looked
// for in the whole process, so do not run it beside parallel tests.
func Run[Policy any](
	t *testing.T,
	do func(context.Context, Policy, func(context.Context) (int, error)) (int, error),
	wrap func(Policy, func(context.Context, string) (int, error)) func(context.Context, string) (int, error),
) {
	t.Helper()
	subject := probe.NewSubject(do, wrap)

	// A lock held across a pause is never released, and would stall the rules after it.
	all := rules.All()
	i := slices.Index(rules.IDs(all), "concurrency")
	for _, rule := range slices.Concat(all[:i], all[i+1:], all[i:i+1]) {
		t.Run(rule.ID, func(t *testing.T) {
			outcome, err := rules.NewPlan([]rules.Rule{rule}).Grade(probe.InProcess(t, subject))
			if err != nil {
				t.Fatal(err)
			}
			if verdict := outcome.Verdicts[0]; verdict.Status != rules.Pass {
				t.Error(describe(verdict))
			}
		})
	}
}

// IsStub reports whether do is still the kata's stub.
func IsStub[Policy any](t *testing.T, do func(context.Context, Policy, func(context.Context) (int, error)) (int, error)) bool {
	t.Helper()
	succeed := scenario.Scenario{Runs: []scenario.Run{{Script: []scenario.Step{{}}}}}
	traces, _ := probe.InProcess(t, probe.NewSubject(do, nil))([]scenario.Scenario{succeed})
	return traces[0].IsStub()
}

func describe(v rules.Verdict) string {
	if v.Evidence == nil {
		return fmt.Sprintf("%s: %s", v.Status, v.Message)
	}
	lines := []string{v.Message, v.Evidence.Policy, v.Evidence.Story}
	for _, row := range v.Evidence.Timeline {
		if row.Want != "" {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: want %s, got %s  %s", row.Label, row.Want, row.Got, row.Note)))
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, "hint: "+v.Hint, v.Evidence.Stack), "\n"))
}
