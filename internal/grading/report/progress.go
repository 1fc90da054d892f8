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

// footerRows is what watch needs below a Progress: its keys, and the cursor.
const footerRows = 3

// Write replaces the screen or, in a log, draws a line first.
func (p Progress) Write(w io.Writer) error {
	s := newSheet(w)
	top := strings.Repeat("─", width) + "\n"
	if IsTerminal(w) {
		top = "\x1b[H\x1b[2J"
	}
	s.progressWithin(windowRows(w), top, p)
	return s.send(w)
}

func (s *sheet) progressWithin(rows int, top string, p Progress) {
	draw := func() {
		s.WriteString(top)
		s.progress(p)
	}
	if rows == 0 || p.Now.Status != result.Failed {
		draw()
		return
	}
	s.fit(rows-footerRows, draw)
}

func (s *sheet) progress(p Progress) {
	s.summary(p.Now)
	failed, found := p.Now.FirstFailed()
	replay := p.Replay && found && failed.Faults == nil // the test round has none
	keptBack := p.Now.Fix != nil && p.Hints == 0 && len(p.Now.FixOrder) > 0
	switch {
	case keptBack && (replay || p.List):
		s.line()
		s.line("That would show where to look. To ask for a hint, press h first.")
	case replay:
		s.line()
		s.replay(failed)
	case p.List && p.Now.Fix != nil: // one hint does not give every ticket's line away
		s.line()
		s.oneLiners(p.Now.WithoutHints().Rules)
	case p.List:
		s.line()
		s.oneLiners(p.Now.Rules)
	default:
		if p.Before != nil && len(p.Now.Problems) == 0 {
			s.changes(p.Before, p.Now)
		}
		s.milestone(p.Now)
		s.next(p.Now, p.Hints)
	}
}

// next writes the first rule to fix. In the fix round, that in itself is the first hint.
func (s *sheet) next(r *result.Result, hints int) {
	open := r.ToFix()
	switch {
	case len(open) == 0:
	case r.Fix == nil:
		s.heading("Next")
		s.rule(open[0])
		s.furtherHints(open[0], hints)
	case hints > 0:
		s.underItsTicket(r.Fix, open[0])
		s.furtherHints(open[0], hints-1)
	}
}

// furtherHints goes on from the first hint, which a result holds in the form that fits best.
func (s *sheet) furtherHints(mark result.Rule, count int) {
	rule, err := rules.Find(mark.ID)
	if err != nil || mark.Faults != nil { // the rule's hints are on writing Do
		return
	}
	further := rule.Hints[1:]
	for _, hint := range further[:min(count, len(further))] {
		s.hint(margin, hint)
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
