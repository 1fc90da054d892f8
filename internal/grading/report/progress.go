package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// A Progress is what watch shows: the score, what changed, and the one next thing to fix.
type Progress struct {
	Before *result.Result // may be nil
	Now    *result.Result
	Hints  int  // how many more of them have been asked for
	List   bool // a line for every rule, in place of the next thing
	Replay bool // of the first failure, in its place
}

// Write replaces the screen or, in a log, draws a line first.
func (p Progress) Write(w io.Writer) error {
	s := newSheet(w)
	if IsTerminal(w) {
		s.WriteString("\x1b[H\x1b[2J") // clear the screen
	} else {
		s.line(strings.Repeat("─", width))
	}
	s.summary(p.Now)
	if failed, found := p.Now.FirstFailed(); found && p.Replay && failed.Faults == nil {
		s.line()
		if err := s.send(w); err != nil {
			return err
		}
		return Replay(w, failed)
	}
	if p.Now.Fix != nil {
		return s.fixProgress(w, p)
	}
	if p.List {
		s.line()
		s.oneLiners(p.Now.Rules)
		return s.send(w)
	}
	if p.Before != nil && len(p.Now.Problems) == 0 {
		s.changes(p.Before, p.Now)
	}
	s.milestone(p.Now)
	if open := p.Now.ToFix(); len(open) > 0 {
		s.heading("Next")
		s.rule(open[0])
		s.furtherHints(open[0], p.Hints)
	}
	return s.send(w)
}

// furtherHints goes on from the first hint, which a result holds in the form that fits best.
func (s *sheet) furtherHints(mark result.Rule, count int) {
	rule, err := rules.Find(mark.ID)
	if err != nil || mark.Faults != nil { // the rule's hints are on writing Do
		return
	}
	further := rule.Hints[1:]
	for _, hint := range further[:min(count, len(further))] {
		s.wrap(margin+s.paint("hint: ", color.FgCyan), len(margin)+6, hint)
	}
	if count > len(further) {
		s.line(margin, "That was the last hint.")
	}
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
