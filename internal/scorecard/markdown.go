package scorecard

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/template"

	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/rounds/assignment"
)

// There is a template for each round, under its name.
//
//go:embed templates
var templates embed.FS

// Title is how every round's sheet begins.
const Title = "# Retry kata"

// Write writes the sheet, in Markdown.
func (s Sheet) Write(w io.Writer) error {
	markup := regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#]|://")
	sheets, err := template.New("").Funcs(template.FuncMap{
		"plain":    func(text string) string { return markup.ReplaceAllString(text, `\$0`) },
		"fenced":   fenced,
		"headline": report.Headline,
		"failure":  report.Failure,
	}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	round := cmp.Or(s.Round, assignment.Write)
	return sheets.ExecuteTemplate(w, string(round)+".md.tmpl", s)
}

// fenced makes a block that nothing in the text can close.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range strings.FieldsFunc(text, func(r rune) bool { return r != '`' }) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fmt.Sprintf("%s%s\n%s\n%s", fence, language, strings.TrimRight(text, "\n"), fence)
}
