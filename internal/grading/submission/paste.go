package submission

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	fence         = pattern("^\\s*(```|~~~)")
	packageClause = pattern(`(?m)^[ \t]*package[ \t]+\w+[ \t]*($|;|//)`)
	definesDo     = pattern(`(?m)^[ \t]*func\s+Do\b`)
)

// unpasted undoes what chat and Markdown do to code. Lines keep their numbers.
func unpasted(text string) string { return unfenced(plainSpaces(text)) }

func plainSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '\u200b' || r == '\u2060' || r == '\ufeff': // of no width
			return -1
		}
		return r
	}, text)
}

// unfenced blanks all but the one stretch between fences that is a Go file with Do.
func unfenced(text string) string {
	var stretches []string
	var current strings.Builder
	for line := range strings.Lines(text) {
		if fence().MatchString(line) {
			stretches = append(stretches, current.String(), "\n")
			current.Reset()
		} else {
			current.WriteString(line)
		}
	}
	stretches = append(stretches, current.String())

	var code []string
	linesBefore := 0
	for _, stretch := range stretches {
		if packageClause().MatchString(stretch) && definesDo().MatchString(stretch) {
			code = append(code, stretch)
		}
		if len(code) == 0 {
			linesBefore += strings.Count(stretch, "\n")
		}
	}
	if len(code) != 1 {
		return text
	}
	return strings.Repeat("\n", linesBefore) + code[0]
}

// typedCode takes the Go out of a text box's page: from the package clause to
// the last closing line. The site puts a heading before it, and students a greeting.
func typedCode(page string) string {
	text := unpasted(textOf(page))
	start := packageClause().FindStringIndex(text)
	if start == nil {
		return text
	}
	text = text[start[0]:]
	lines := strings.SplitAfter(text, "\n")
	for end := len(lines); end > 0; end-- {
		if lastLineOfGo().MatchString(lines[end-1]) {
			return strings.Join(lines[:end], "")
		}
	}
	return text
}

var lastLineOfGo = pattern(`^\s*([})]|(var|const|type|func)\s)`)

// textOf returns what a browser would show of a page, with a line for each block.
func textOf(page string) string {
	var text strings.Builder
	atLineStart := true
	tokens := html.NewTokenizer(strings.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		next := ""
		switch token.DataAtom {
		case atom.Br:
			next = "\n"
		case atom.P, atom.Div, atom.Pre, atom.Li, atom.Tr, atom.H1, atom.H2, atom.H3, atom.Title:
			if !atLineStart {
				next = "\n"
			}
		}
		if token.Type == html.TextToken {
			next = token.Data
			if atLineStart {
				next = strings.TrimPrefix(next, "\n") // the tag before it has ended the line
			}
		}
		if next != "" {
			text.WriteString(next)
			atLineStart = strings.HasSuffix(next, "\n")
		}
	}
	return text.String()
}
