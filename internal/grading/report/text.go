package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

// Text writes the score by stage, the one thing to fix first, and a line for each other rule not passed.
func Text(w io.Writer, r *result.Result) error {
	if r.Round == assignment.Test {
		return testsText(w, r)
	}
	s := newSheet(w)
	s.summary(r)
	if r.Fix != nil {
		return s.fixText(w, r)
	}
	s.milestone(r)
	open := r.ToFix()
	if len(open) == 0 {
		return s.send(w)
	}
	s.heading("Fix this first")
	s.rule(open[0])
	if len(open) > 1 {
		s.heading("Then")
		s.oneLiners(open[1:])
	}
	s.line()
	s.line("More hints: ", Command(), " explain ", open[0].ID)
	if len(open) > 1 {
		s.line("Any rule in full: add --rules ", open[1].ID)
	}
	return s.send(w)
}

func (s *sheet) heading(text string) {
	s.line()
	s.line(s.paint(text, color.Bold))
}

func (s *sheet) oneLiners(marks []result.Rule) {
	for _, rule := range marks {
		lead := fmt.Sprintf("%s %s  ", s.mark(rule.Status), s.paint(rule.ID, color.Bold))
		message := rule.Message
		where := ""
		switch {
		case rule.BlockedBy != "":
			message = "blocked: fix " + rule.BlockedBy + " first"
		case rule.Status == judge.Blocked:
			message = "blocked: " + message
		case len(rule.Lines) > 0:
			where = "  " + clip(place(rule.Lines[0]), 24)
		}
		s.line(lead, clip(message, width-columns(lead+where)), s.paint(where, color.Faint))
	}
}

func (s *sheet) summary(r *result.Result) {
	s.wrap(s.paint(fmt.Sprintf("%d/%d  ", r.Score, r.MaxScore), color.Bold), 2, r.Submission.Name+": "+Headline(r))
	if r.Pack != "" {
		s.wrap("", 2, "Graded as the pack asks: "+r.Pack+".")
	}
	s.line()
	switch r.Status {
	case result.NotStarted:
		s.wrap("", 0, "Do is still the stub. Read the README.md beside it, replace the TODO in Do, and grade again.")
	case result.BuildFailed, result.Refused:
		for _, problem := range r.Problems {
			s.problem(problem, 0)
		}
	default:
		if r.Fix != nil {
			s.tickets(r)
			break
		}
		for _, stage := range r.Stages {
			marks := ""
			for _, rule := range r.Rules {
				if rule.Stage == stage.Stage {
					marks += s.mark(rule.Status)
				}
			}
			s.line(fmt.Sprintf("  %-10s  %2d/%-2d  %s", stage.Stage, stage.Score, stage.MaxScore, marks))
		}
	}
	for i, file := range r.Submission.PassedOver {
		if i == 0 {
			s.line()
			s.wrap("Graded ", 2, strings.Join(r.Submission.Files, ", ")+", and passed over:")
		}
		s.problem(file, 2)
	}
	s.unfairTests(r)
	for _, note := range r.Notes {
		s.line()
		s.wrap(s.paint("Note: ", color.FgYellow), 2, note)
	}
}

func (s *sheet) mark(status judge.Status) string {
	switch status {
	case judge.Pass:
		return s.paint("✓", color.FgGreen)
	case judge.Fail:
		return s.paint("✗", color.FgRed)
	}
	return s.paint("·", color.FgYellow)
}

// place says where a problem is, or nothing.
func place(p submission.Problem) string {
	if p.Line > 0 {
		return fmt.Sprint(p.File, ":", p.Line)
	}
	return p.File
}

func (s *sheet) problem(p submission.Problem, indent int) {
	margin, text := strings.Repeat(" ", indent), place(p)+": "+p.Message
	if p.File == "" {
		text = p.Message
	} else if p.Message == "" {
		text = "at " + place(p)
	}
	s.wrap(margin, indent+2, text)
	if p.Source != "" {
		s.quote(p.Source, indent+2)
	}
}

func (s *sheet) quote(text string, indent int) {
	for line := range strings.SplitSeq(text, "\n") {
		for _, part := range chop(line, width-indent-2) {
			s.line(strings.Repeat(" ", indent), s.paint("│ ", color.Faint), part)
		}
	}
}

const margin = "    "

func (s *sheet) scenario(rule result.Rule) {
	s.fill(margin, len(margin)+2, strings.SplitAfter(rule.Scenario.Policy, ", "))
	s.wrap(margin, len(margin), rule.Scenario.Story)
	s.timeline(rule.Scenario.Timeline)
}

func (s *sheet) rule(rule result.Rule) {
	message := rule.Message
	if rule.Status == judge.Blocked {
		message = "blocked: " + message
	}
	s.wrap(fmt.Sprintf("%s %s  %s  ", s.mark(rule.Status), s.paint(rule.ID, color.Bold), rule.Worth()), len(margin), message)
	s.faults(rule)
	if rule.Scenario == nil {
		return
	}
	s.scenario(rule)
	for _, line := range rule.Lines {
		s.problem(line, len(margin))
	}
	if rule.Scenario.Output != "" {
		s.line(margin, "it printed:")
		s.quote(rule.Scenario.Output, len(margin)+2)
	}
	if rule.Hint != "" {
		s.wrap(margin+s.paint("hint: ", color.FgCyan), len(margin)+6, rule.Hint)
	}
}

// Failure returns a rule's scenario and timeline as plain text.
func Failure(rule result.Rule) string {
	return plain(func(s *sheet) { s.scenario(rule) })
}

// plain returns what write puts on a sheet without colour.
func plain(write func(*sheet)) string {
	var s sheet
	write(&s)
	return s.String()
}
