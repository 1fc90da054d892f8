package report

import (
	"io"
	"os"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/internal/grading/result"
)

const width = 80

// A sheet is text on its way to a terminal or a log.
type sheet struct {
	strings.Builder
	coloured bool
	brief    bool // only the score and the next thing to fix are written out
	dropped  int  // how many of a rule's lines, the least telling first, are left out
}

const margin = "    " // of what stands below a rule's first line

func newSheet(w io.Writer) *sheet { return &sheet{coloured: IsTerminal(w) && !color.NoColor} }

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

func (s *sheet) heading(text string) {
	s.line()
	s.line(s.paint(text, color.Bold))
}

// quote writes text line by line, behind a bar.
func (s *sheet) quote(text string, indent int) {
	for line := range strings.SplitSeq(text, "\n") {
		for _, part := range chop(line, width-indent-2) {
			s.line(strings.Repeat(" ", indent), s.paint("│ ", color.Faint), part)
		}
	}
}

// wrap writes text after a lead, and goes on below it at the given indent.
func (s *sheet) wrap(lead string, indent int, text string) {
	s.fill(lead, indent, strings.SplitAfter(text, " "))
}

// fill is wrap for pieces that should each stay on one line.
func (s *sheet) fill(lead string, indent int, pieces []string) {
	line := lead
	used := columns(lead)
	empty := true // the line has no piece yet
	for _, piece := range pieces {
		for _, part := range chop(piece, width-indent) {
			fits := used+columns(strings.TrimRight(part, " ")) <= width
			breakHelps := !empty || used > indent
			if !fits && breakHelps {
				s.line(line)
				line = strings.Repeat(" ", indent)
				used = indent
			}
			line += part
			used += columns(part)
			empty = false
		}
	}
	s.line(line)
}

// plain returns what write puts on a sheet without colour.
func plain(write func(*sheet)) string {
	var s sheet
	write(&s)
	return s.String()
}

func (s *sheet) send(w io.Writer) error {
	if w == os.Stdout {
		w = color.Output // translates colours for old Windows consoles
	}
	_, err := io.WriteString(w, s.String())
	return err
}
