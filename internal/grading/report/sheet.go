package report

import (
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"example.com/retrykata/internal/grading/result"
)

const width = 80

// A sheet is text on its way to a terminal or a log.
type sheet struct {
	strings.Builder
	coloured bool
}

func newSheet(w io.Writer) *sheet { return &sheet{coloured: IsTerminal(w) && !color.NoColor} }

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

func (s *sheet) paint(text string, style color.Attribute) string {
	if !s.coloured || text == "" {
		return text
	}
	painter := color.New(style)
	painter.EnableColor()
	return painter.Sprint(text)
}

func (s *sheet) line(parts ...string) {
	s.WriteString(result.Uncommanded(strings.TrimRight(strings.Join(parts, ""), " ")) + "\n")
}

// wrap writes text after a lead, and goes on below it at the given indent.
func (s *sheet) wrap(lead string, indent int, text string) {
	s.fill(lead, indent, strings.SplitAfter(text, " "))
}

// fill is wrap for pieces that should each stay on one line.
func (s *sheet) fill(lead string, indent int, pieces []string) {
	line, used := lead, columns(lead)
	fresh := true
	for _, piece := range pieces {
		for _, part := range chop(piece, width-indent) {
			if used+columns(strings.TrimRight(part, " ")) > width && (!fresh || used > indent) {
				s.line(line)
				line, used = strings.Repeat(" ", indent), indent
			}
			line, used, fresh = line+part, used+columns(part), false
		}
	}
	s.line(line)
}

// clip cuts text down to the given width.
func clip(text string, most int) string {
	if columns(text) <= most {
		return text
	}
	return strings.TrimRight(chop(text, max(most-1, 1))[0], " ") + "…"
}

// chop cuts text into parts of at most the given width.
func chop(text string, most int) (parts []string) {
	part, used := "", 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		if used+clusters.Width() > most && clusters.Str() != " " {
			parts, part, used = append(parts, part), "", 0
		}
		part, used = part+clusters.Str(), used+clusters.Width()
	}
	return append(parts, part)
}

// columns is the width of text on a terminal, not counting our own colours.
func columns(text string) (n int) {
	for i, part := range strings.Split(text, "\x1b[") {
		if i > 0 {
			_, part, _ = strings.Cut(part, "m")
		}
		n += uniseg.StringWidth(part)
	}
	return n
}

func (s *sheet) send(w io.Writer) error {
	if w == os.Stdout {
		w = color.Output // translates colours for old Windows consoles
	}
	_, err := io.WriteString(w, s.String())
	return err
}
