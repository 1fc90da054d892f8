package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"sync"

	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/grader/rules"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"bars": bars, "place": place, "headline": Headline,
		"percent": func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
		"statement": func(id string) (string, error) {
			rule, err := rules.Find(id)
			return withoutMarkup(rule.Statement), err
		},
	}).ParseFS(pageFiles, "pages/*"))
})

// HTML writes a page that stands alone and is fit to send to the submission's author.
func HTML(w io.Writer, r *result.Result) error { return pages().ExecuteTemplate(w, "feedback.html", r) }
