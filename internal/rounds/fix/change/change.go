// Package change compares an answer with the code that was handed out.
package change

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A Change is how an answer differs from what was handed out.
// Spacing within a line makes no difference, and blank lines are not counted.
type Change struct {
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	Of      int      `json:"of"`             // lines handed out
	Diff    []string `json:"diff,omitempty"` // the lines of a unified diff, without its file names
}

// Between compares two texts.
func Between(before, after string) Change {
	old := linesOf(before)
	now := linesOf(after)
	var c Change
	for _, line := range old {
		c.Of += weight(line)
	}

	// The diff is of squeezed lines. Its positions lead back to the lines as they were written.
	const headerLines = 3
	unified := linesOf(string(diff.Diff("before", squeeze(old), "after", squeeze(now))))
	var oldAt, nowAt int
	for _, line := range unified[min(headerLines, len(unified)):] {
		switch line[0] {
		case '@':
			oldAt, nowAt = starts(line)
		case '-':
			line = "-" + old[oldAt]
			c.Removed += weight(old[oldAt])
			oldAt++
		case '+':
			line = "+" + now[nowAt]
			c.Added += weight(now[nowAt])
			nowAt++
		default:
			line = " " + now[nowAt]
			oldAt++
			nowAt++
		}
		c.Diff = append(c.Diff, line)
	}
	return c
}

// String gives the size: "2 lines added and 1 removed, of 120 handed out".
func (c Change) String() string {
	if c.Added == 0 && c.Removed == 0 {
		return "no line changed"
	}
	noun := "lines"
	if c.Added == 1 {
		noun = "line"
	}
	return fmt.Sprintf("%d %s added and %d removed, of %d handed out", c.Added, noun, c.Removed, c.Of)
}

// IsRewrite reports whether more than a third of the code is gone, or as much again was added as there was.
func (c Change) IsRewrite() bool { return 3*c.Removed > c.Of || c.Added > c.Of }

func linesOf(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func squeeze(lines []string) []byte {
	var text []byte
	for _, line := range lines {
		text = append(text, strings.Join(strings.Fields(line), "")...)
		text = append(text, '\n')
	}
	return text
}

func weight(line string) int {
	if strings.TrimSpace(line) == "" {
		return 0
	}
	return 1
}

// starts returns where a hunk begins in each text, counting from 0.
func starts(header string) (old, now int) {
	var length int
	_, _ = fmt.Sscanf(header, "@@ -%d,%d +%d", &old, &length, &now) // package diff always writes this form
	return old - 1, now - 1
}
