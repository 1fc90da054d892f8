package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// rule writes a rule in full: what went wrong, in which scenario, on which lines, and a hint.
func (s *sheet) rule(rule result.Rule) {
	message := rule.Message
	if rule.Status == judge.Blocked {
		message = "blocked: " + message
	}
	s.wrap(s.title(rule)+rule.Worth()+"  ", len(margin), message)
	s.faults(rule)
	if rule.Scenario == nil {
		return
	}
	s.scenario(rule.Scenario)
	for i, line := range rule.Lines {
		if i < result.MaxLines-s.dropped {
			s.problem(line, len(margin))
		}
	}
	if rule.Scenario.Output != "" {
		s.line(margin, "it printed:")
		s.quote(rule.Scenario.Output, len(margin)+2)
	}
	if rule.Hint != "" {
		s.hint(margin, rule.Hint)
	}
}

// oneLiners writes a line for each rule.
func (s *sheet) oneLiners(marks []result.Rule) {
	for _, rule := range marks {
		lead := s.title(rule)
		message := rule.Message
		where := ""
		switch {
		case rule.BlockedBy != "":
			message = "blocked: fix " + rule.BlockedBy + " first"
		case rule.Status == judge.Blocked:
			message = "blocked: " + message
		case len(rule.Lines) > 0:
			where = "  " + shortPlace(rule.Lines[0])
		}
		s.line(lead, clip(message, width-columns(lead+where)), s.paint(where, color.Faint))
	}
}

// shortPlace cuts a long file name short, and never the line's number.
func shortPlace(p submission.Problem) string {
	const widestName = 14
	if columns(p.File) > widestName {
		p.File = clip(filepath.Base(p.File), widestName)
	}
	return place(p)
}

// title opens a rule's first line.
func (s *sheet) title(rule result.Rule) string {
	return s.mark(rule.Status) + " " + s.paint(rule.ID, color.Bold) + "  "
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

func (s *sheet) hint(indent, text string) {
	lead := indent + s.paint("hint: ", color.FgCyan)
	s.wrap(lead, columns(lead), text)
}

// Failure returns a rule's scenario and timeline as plain text.
func Failure(rule result.Rule) string {
	return plain(func(s *sheet) { s.scenario(rule.Scenario) })
}

func (s *sheet) scenario(shown *evidence.Evidence) {
	s.setting(shown)
	s.timeline(shown.Timeline)
}

// setting writes a scenario's policy, and what fn and the context do in it.
func (s *sheet) setting(shown *evidence.Evidence) {
	s.fill(margin, len(margin)+2, strings.SplitAfter(shown.Policy, ", "))
	s.wrap(margin, len(margin), shown.Story)
}

func (s *sheet) problem(p submission.Problem, indent int) {
	var text string
	switch {
	case p.File == "":
		text = p.Message
	case p.Message == "":
		text = "at " + place(p)
	default:
		text = place(p) + ": " + p.Message
	}
	s.wrap(strings.Repeat(" ", indent), indent+2, text)
	if p.Source != "" {
		s.quote(p.Source, indent+2)
	}
}

// place says where a problem is, or nothing.
func place(p submission.Problem) string {
	if p.Line > 0 {
		return fmt.Sprint(p.File, ":", p.Line)
	}
	return p.File
}
