package report

import (
	"io"
	"strings"

	"golang.org/x/term"

	"example.com/retrykata/internal/grading/result"
)

// A terminal is a writer that may be one.
type terminal interface{ Fd() uintptr }

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(terminal)
	return ok && term.IsTerminal(int(file.Fd()))
}

// windowRows returns the height of the window that w shows in, or 0 if there is none.
func windowRows(w io.Writer) int {
	file, ok := w.(terminal)
	if !ok {
		return 0
	}
	_, rows, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return rows
}

// fit draws on the sheet. While that takes more rows than there are, it draws again
// with less, since what scrolls out of sight is the score and the rule to fix.
func (s *sheet) fit(rows int, draw func()) {
	draw()
	for dropped := range result.MaxLines {
		if strings.Count(s.String(), "\n") <= rows {
			return
		}
		s.Reset()
		s.brief = true
		s.dropped = dropped
		draw()
	}
}
