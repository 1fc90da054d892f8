package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

//go:embed pages
var pageFiles embed.FS

// Parts returns what a page is built from: the templates in pages/parts.html, and their functions.
func Parts() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"bars":      bars,
		"listings":  listings,
		"stepPlace": stepPlace,
		"place":     place,
		"headline":  Headline,
		"disclosed": disclosed,
		"percent":   func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
		"lines":     func(text string) []string { return strings.Split(text, `\n`) }, // result.Plain's line break
		"brief":     func(text string) bool { return columns(text) <= widestCell },
		"statement": func(id string) (string, error) {
			rule, err := rules.Find(id)
			return withoutMarkup(rule.Statement), err
		},
	}).ParseFS(pageFiles, "pages/parts.html"))
}

var feedbackPage = sync.OnceValue(func() *template.Template {
	return template.Must(Parts().ParseFS(pageFiles, "pages/feedback.html", "pages/tests.html", "pages/tickets.html"))
})

type feedback struct {
	*result.Result
	StudentID string
}

// Feedback writes a page that stands alone and is fit to send to the submission's
// author. The id, which may be empty, tells a student from a namesake.
func Feedback(w io.Writer, r *result.Result, studentID string) error {
	return feedbackPage().ExecuteTemplate(w, "feedback.html", feedback{r, studentID})
}
