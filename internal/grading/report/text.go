package report

import (
	"io"
	"strings"

	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// Text writes the score by stage, the one thing to fix first, and a line for each other rule not passed.
// In a window that is too low for all that, it writes less, and says so.
func Text(w io.Writer, r *result.Result) error {
	s := newSheet(w)
	s.textWithin(windowRows(w), r)
	return s.send(w)
}

func (s *sheet) textWithin(rows int, r *result.Result) {
	const prompt = 1 // the shell's, after the report
	if rows == 0 || r.Status != result.Failed || r.Fix != nil {
		s.text(r)
		return
	}
	s.fit(rows-prompt, func() { s.text(r) })
}

func (s *sheet) text(r *result.Result) {
	s.summary(r)
	switch {
	case r.Fix != nil:
		s.fixText(r)
	case r.Round == assignment.Test:
		s.testsText(r)
	default:
		s.writeText(r)
	}
	if s.brief {
		s.line("This is cut to fit the window. For all of it, add | more")
	}
}

// writeText goes on from the summary, in the write round.
func (s *sheet) writeText(r *result.Result) {
	s.milestone(r)
	open := r.ToFix()
	if len(open) == 0 {
		return
	}
	s.firstAndRest("Fix this first", r)
	s.line()
	s.moreHints(open[0].ID)
	if len(open) > 1 && !s.brief {
		s.line("Any rule in full: add --rules ", open[1].ID)
	}
}

// firstAndRest writes the first rule to fix in full, and names the others. There must be one.
func (s *sheet) firstAndRest(heading string, r *result.Result) {
	open := r.ToFix()
	s.heading(heading)
	s.rule(open[0])
	switch {
	case len(open) == 1:
	case s.brief:
		s.line()
		s.line(clip("Then: "+strings.Join(r.FixOrder[1:], ", "), width))
	default:
		s.heading("Then")
		s.oneLiners(open[1:])
	}
}

func (s *sheet) moreHints(id string) { s.line("More hints: ", Command(), " explain ", id) }
