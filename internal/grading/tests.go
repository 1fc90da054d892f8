package grading

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/test/hunt"
	"example.com/retrykata/internal/rounds/test/lineup"
	"example.com/retrykata/internal/rounds/test/suite"
)

// Wants returns the kind of hand-in that g grades.
func (g *Grader) Wants() submission.Kind {
	if g.asked.Round == assignment.Test {
		return submission.Tests
	}
	return submission.Answer
}

// Published returns the source of the hand-in that anyone can read in the project.
func (g *Grader) Published() string {
	if g.Wants() == submission.Tests {
		return retrykata.ModelSuite
	}
	return retrykata.Reference
}

// judgeTests is judge for the test round.
func (g *Grader) judgeTests(ctx context.Context, s *submission.Submission, r *result.Result) error {
	if err := screen.CheckTests(s); err != nil {
		return err
	}
	tests, err := suite.Read(s)
	if err != nil {
		return err
	}
	kit := g.suiteKit()
	faults := g.faults()
	var outcome hunt.Outcome
	judgeSuite := func(ctx context.Context, runner *play.SuiteRunner) (err error) {
		outcome, err = hunt.Judge(ctx, tests, runner.Run, lineup.Rights(), faults)
		return err
	}
	program, err := g.machine.RunSuite(ctx, kit, tests, judgeSuite)
	if err != nil {
		return err
	}

	g.markCatches(r, faults, outcome.Catches)
	r.UnfairTests = []result.UnfairTest{}
	for _, unfair := range outcome.Unfair {
		output := program.WithOwnNames(withoutPadding(unfair.Output))
		test := result.UnfairTest{Name: unfair.Name, Why: unfair.Why, At: unfair.At, Output: output}
		r.UnfairTests = append(r.UnfairTests, test)
	}
	r.Notes = append(r.Notes, notesOn(outcome)...)
	return nil
}

// faults returns those of g's rules that can show on this machine.
func (g *Grader) faults() []lineup.Fault {
	graded := rules.IDs(g.rules)
	return slices.DeleteFunc(lineup.Faults(), func(fault lineup.Fault) bool {
		return !slices.Contains(graded, fault.Rule()) || fault.IsRace && !g.machine.Kit.Race
	})
}

func (g *Grader) markCatches(r *result.Result, faults []lineup.Fault, catches map[lineup.Member]hunt.Catch) {
	r.Status = result.Passed
	for _, rule := range g.rules {
		mark := markOfCatches(rule, faults, catches)
		g.add(r, rule, mark)
		if mark.Status != judge.Pass {
			r.Status = result.Failed
			r.FixOrder = append(r.FixOrder, rule.ID)
		}
	}
}

func markOfCatches(rule rules.Rule, faults []lineup.Fault, catches map[lineup.Member]hunt.Catch) result.Rule {
	var shown, missed []result.Fault
	var catchers []string
	for _, fault := range faults {
		if fault.Rule() != rule.ID {
			continue
		}
		one := fateOf(fault, catches)
		shown = append(shown, one)
		if one.CaughtBy == "" {
			missed = append(missed, one)
		} else if !slices.Contains(catchers, one.CaughtBy) {
			catchers = append(catchers, one.CaughtBy)
		}
	}
	verdict := judge.Verdict{Rule: rule, Status: judge.Pass, Message: "caught by " + strings.Join(catchers, ", ")}
	if len(missed) > 0 {
		verdict.Status = judge.Fail
		verdict.Message = fmt.Sprintf("%d of %d faults got through: %s", len(missed), len(shown), missed[0].Symptom)
		verdict.Hint = missed[0].Hint
	}
	mark := markOf(verdict)
	mark.Faults = shown
	return mark
}

// fateOf says which test caught a fault, or else how one could.
func fateOf(fault lineup.Fault, catches map[lineup.Member]hunt.Catch) result.Fault {
	fate := result.Fault{Symptom: fault.Symptom}
	catch, found := catches[fault.Member]
	switch {
	case !found:
		fate.Hint = fault.Hint
	case catch.ByLuck:
		fate.Hint = catch.Test + " caught it on some runs only, which does not count; try many times in one test"
	default:
		fate.CaughtBy = catch.Test
		fate.How = string(catch.Ending)
	}
	return fate
}

func notesOn(outcome hunt.Outcome) (notes []string) {
	if !outcome.Asserts {
		notes = append(notes, "no fair test asserts anything, so nothing counts as a catch. "+
			"Check what Do did, with t.Error, testify or goleak.")
	}
	if outcome.Erratic {
		notes = append(notes, "tests kept failing by chance on right implementations, so no catch can be trusted.")
	}
	if len(outcome.RealTime) > 0 {
		names := result.Plain(strings.Join(outcome.RealTime, ", "), 200)
		notes = append(notes, "these tests do not work on fake time, so they ran in real time, "+
			"which is slow, and which a busy machine may be unable to mark: "+names+".")
	}
	return notes
}

// padding is what testify and the runtime print around a message.
var padding = regexp.MustCompile(`(?m)^\s*(Error Trace:|Test:|/|submission/|={18}).*\n|^\s+`)

func withoutPadding(output string) string {
	var lines []string
	for line := range strings.Lines(padding.ReplaceAllString(output, "")) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}
