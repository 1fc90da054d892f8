package pack

import (
	"bytes"
	"go/format"
	"regexp"
	"strings"
	"text/template"

	"example.com/retrykata/internal/files"
)

// fixTask returns the task folder of the fix round.
func fixTask(options Options) (files.Set, error) {
	parsed, err := template.ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	// Not the round's own selection, whose points would tell which rules have a bug.
	selected, err := options.AsWritten().Select()
	if err != nil {
		return nil, err
	}
	data := fixView{view{options, selected}}

	var readme, test bytes.Buffer
	if err := parsed.ExecuteTemplate(&readme, "fix.md.tmpl", data); err != nil {
		return nil, err
	}
	if err := parsed.ExecuteTemplate(&test, "ticket_test.go.tmpl", data); err != nil {
		return nil, err
	}
	formatted, err := format.Source(test.Bytes())
	if err != nil {
		return nil, err
	}
	return files.Set{
		"task/README.md":       readme.Bytes(),
		"task/retry.go":        []byte(options.Handout.Source),
		"task/example_test.go": formatted,
	}, nil
}

type fixView struct{ view }

// Uses reports whether the ticket's test names a package or a helper.
func (v fixView) Uses(name string) bool {
	return regexp.MustCompile(`\b` + name + `[.(]`).MatchString(v.TicketTest)
}

func (fixView) Number(index int) int { return index + 1 }

// Folded breaks text into lines that suit a README, each after the first with an indent.
func (fixView) Folded(indent, text string) string {
	const width = 96
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+indent)
}
