package report

import (
	"strings"

	"github.com/rivo/uniseg"
)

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

// chop cuts text into parts of at most the given width. Spaces may hang over.
func chop(text string, most int) (parts []string) {
	part := ""
	used := 0
	for letters := uniseg.NewGraphemes(text); letters.Next(); {
		if used+letters.Width() > most && letters.Str() != " " {
			parts = append(parts, part)
			part = ""
			used = 0
		}
		part += letters.Str()
		used += letters.Width()
	}
	return append(parts, part)
}

// clip cuts text down to the given width.
func clip(text string, most int) string {
	if columns(text) <= most {
		return text
	}
	return strings.TrimRight(chop(text, max(most-1, 1))[0], " ") + "…"
}

// gap returns the spaces that would make text as wide as asked.
func gap(text string, to int) string { return strings.Repeat(" ", max(to-columns(text), 0)) }

func pad(text string, to int) string        { return text + gap(text, to) }
func alignRight(text string, to int) string { return gap(text, to) + text }
