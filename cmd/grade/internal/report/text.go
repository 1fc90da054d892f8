package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/grader/judge"
)

// Text writes the score by stage, and then what to fix, causes first.
func Text(w io.Writer, r *result.Result) error {
	s := newSheet(w)
	s.summary(r)
	open := r.ToFix()
	for i, rule := range open {
		if i < 2 {
			s.heading([]string{"Fix this first", "Then"}[i])
		}
		if i == 0 || i == 1 || rule.Status == judge.Fail || open[i-1].Status == judge.Fail {
			s.line()
		}
		s.rule(rule)
	}
	s.moreHints(open)
	return s.send(w)
}

// Progress writes the score, what changed since before (which may be nil), and the one next thing to fix.
func Progress(w io.Writer, before, r *result.Result) error {
	s := newSheet(w)
	if IsTerminal(w) {
		s.WriteString("\x1b[H\x1b[2J") // clear the screen
	} else {
		s.line(strings.Repeat("─", width))
	}
	s.summary(r)
	if before != nil && len(r.Problems) == 0 {
		s.changes(before, r)
	}
	if open := r.ToFix(); len(open) > 0 {
		s.heading("Next")
		s.line()
		s.rule(open[0])
		s.moreHints(open)
	}
	return s.send(w)
}

func (s *sheet) changes(before, r *result.Result) {
	var fixed, broken []string
	for _, rule := range r.Rules {
		switch was := before.Rule(rule.ID); {
		case rule.Points > was.Points:
			fixed = append(fixed, rule.ID)
		case rule.Points < was.Points:
			broken = append(broken, rule.ID)
		}
	}
	s.heading(fmt.Sprintf("Since the last run: %+d", r.Score-before.Score))
	if len(fixed) > 0 {
		s.wrap(s.paint("  now passing: ", color.FgGreen), 4, strings.Join(fixed, ", "))
	}
	if len(broken) > 0 {
		s.wrap(s.paint("  no longer passing: ", color.FgRed), 4, strings.Join(broken, ", "))
	}
}

func (s *sheet) heading(text string) {
	s.line()
	s.line(s.paint(text, color.Bold))
}

func (s *sheet) moreHints(open []result.Rule) {
	if len(open) > 0 {
		s.line()
		s.line("More hints: ", Command(), " explain ", open[0].ID)
	}
}

func (s *sheet) summary(r *result.Result) {
	s.wrap(s.paint(fmt.Sprintf("%d/%d  ", r.Score, r.MaxScore), color.Bold), 2, r.Submission.Name+": "+Headline(r))
	s.line()
	switch r.Status {
	case result.NotStarted:
		s.wrap("", 0, "Do is still the stub. Read the README.md beside it, replace the TODO in Do, and grade again.")
	case result.BuildFailed, result.Refused:
		for _, problem := range r.Problems {
			s.problem(problem, 0)
		}
	default:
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

func (s *sheet) rule(rule result.Rule) {
	message := rule.Message
	if rule.Status == judge.Blocked {
		message = "blocked: " + message
	}
	s.wrap(fmt.Sprintf("%s %s  %d/%d  ", s.mark(rule.Status), s.paint(rule.ID, color.Bold), rule.Points, rule.MaxPoints), len(margin), message)
	if rule.Scenario == nil {
		return
	}
	s.fill(margin, len(margin)+2, strings.SplitAfter(rule.Scenario.Policy, ", "))
	s.wrap(margin, len(margin), rule.Scenario.Story)
	s.timeline(rule.Scenario.Timeline)
	for _, line := range rule.Lines {
		s.problem(line, len(margin))
	}
	if rule.Scenario.Output != "" {
		s.line(margin, "it printed:")
		s.quote(rule.Scenario.Output, len(margin)+2)
	}
	s.wrap(margin+s.paint("hint: ", color.FgCyan), len(margin)+6, rule.Hint)
}

// plain returns what write puts on a sheet without colour.
func plain(write func(*sheet)) string {
	var s sheet
	write(&s)
	return s.String()
}
