// Package grading takes a submission all the way to a result: screen, build,
// play, judge. Every command that grades comes through here.
package grading

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"strings"
	"sync"

	"example.com/retrykata"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/test/lineup"
)

// A Grader grades submissions on a fixed set of rules, several at a time if asked.
type Grader struct {
	FromPack bool // results say that a pack set the assignment
	Hints    bool // results of the fix round keep their lines and hints

	asked   assignment.Assignment
	rules   []rules.Rule
	plan    func() *judge.Plan
	machine *machine.Machine
	screen  func(*submission.Submission) error

	suiteKit func() *build.SuiteKit
}

// New gets the machine ready. Anything slow is announced on notices.
func New(ctx context.Context, asked assignment.Assignment, notices io.Writer) (*Grader, error) {
	selected, err := asked.Select()
	if err != nil {
		return nil, err
	}
	plan := sync.OnceValue(func() *judge.Plan { return judge.NewPlan(selected) })
	go plan() // while the first submission compiles
	m, err := machine.Open(ctx, machine.Exam{Reference: retrykata.Reference, Judge: wantFullMarks}, notices)
	if err != nil {
		return nil, err
	}
	g := &Grader{asked: asked, rules: selected, plan: plan, machine: m, screen: screen.Check}
	g.suiteKit = sync.OnceValue(func() *build.SuiteKit { return m.Kit.ForSuites(lineup.Sources()) })
	if rules.Points(g.Uncheckable()) == rules.Points(selected) {
		return nil, errors.New("none of these rules can be checked here: " + g.WhyUnchecked())
	}
	return g, nil
}

// A Loader reads a submission. With a *submission.Fault it may still return what it found.
type Loader func() (*submission.Submission, error)

// Grade returns a result for any fault of the submission's, and an error only for the grader's own.
func (g *Grader) Grade(ctx context.Context, name string, load Loader) (*result.Result, error) {
	r := g.Blank()
	r.Submission.Name = name
	s, err := load()
	if s != nil {
		r.Submission.Hash = s.Hash
		r.Submission.PassedOver = s.PassedOver
		for _, file := range s.Files {
			r.Submission.Files = append(r.Submission.Files, file.Name)
			r.Sources = append(r.Sources, result.SourceOf(file))
		}
	}
	if err == nil {
		err = g.judge(ctx, s, r)
	}
	if fault, ok := errors.AsType[*submission.Fault](err); ok {
		g.reject(fault, r)
	} else if err != nil {
		return nil, err
	}
	r = g.settleFix(s, r)
	r.Tame()
	return r, nil
}

// Blank returns a result with no marks, which says how this grader grades.
func (g *Grader) Blank() *result.Result {
	r := &result.Result{
		Schema:      result.Schema,
		Round:       g.asked.Round,
		FixOrder:    []string{},
		Fix:         g.blankFix(),
		Submission:  result.Submission{Files: []string{}},
		Versions:    result.Versions{Grader: Version(), Go: g.machine.Kit.Version},
		Checks:      result.Checks{Race: g.machine.Kit.Race},
		Protections: g.protections(),
	}
	if g.FromPack {
		r.Pack = g.asked.String()
	}
	return r
}

// Asked returns the assignment that g grades.
func (g *Grader) Asked() assignment.Assignment { return g.asked }

// Rules returns the rules that g grades on.
func (g *Grader) Rules() []rules.Rule { return g.rules }

func (g *Grader) judge(ctx context.Context, s *submission.Submission, r *result.Result) error {
	if g.asked.Round == assignment.Test {
		return g.judgeTests(ctx, s, r)
	}
	return g.judgeAnswer(ctx, s, r)
}

// add puts a rule's mark in the result, unless it is a pass that this machine cannot vouch for.
func (g *Grader) add(r *result.Result, rule rules.Rule, mark result.Rule) {
	if mark.Status != judge.Pass || !g.cannotCheck(rule) {
		r.Add(mark)
		return
	}
	r.Unchecked = append(r.Unchecked, rule.ID)
	r.Notes = append(r.Notes, rule.ID+" did not fail, but is left out of the score: "+g.WhyUnchecked()+".")
}

func (g *Grader) reject(fault *submission.Fault, r *result.Result) {
	r.Problems = fault.Problems
	r.Status = result.BuildFailed
	why := "the submission did not build"
	if fault.Refused {
		r.Status = result.Refused
		why = "the submission was refused"
	}
	for _, rule := range g.rules {
		r.Add(markOf(judge.Verdict{Rule: rule, Status: judge.Blocked, Message: why}))
	}
}

func markOf(v judge.Verdict) result.Rule {
	mark := result.Rule{
		ID: v.Rule.ID, Stage: v.Rule.Stage, Status: v.Status, MaxPoints: v.Rule.Points,
		Message: v.Message, Hint: v.Hint, FollowUp: v.FollowUp, BlockedBy: v.BlockedBy, Scenario: v.Evidence,
	}
	if v.Status == judge.Pass {
		mark.Points = mark.MaxPoints
	}
	if v.BlockedBy != "" {
		mark.Message += "; fix " + v.BlockedBy + " first"
	}
	return mark
}

// Version is the module version that the command was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}
