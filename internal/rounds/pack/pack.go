// Package pack writes what a candidate starts from. The checkout's task folder
// is generated from the same templates, and is never read.
package pack

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path"
	"text/template"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/rounds/assignment"
)

//go:embed templates
var templates embed.FS

// ExampleSuite is the source of the one test in a pack of the test round.
//
//go:embed templates/tests_test.go.tmpl
var ExampleSuite string

// Options says which form of the kata to write.
type Options struct {
	assignment.Assignment
	InCheckout bool   // for the project's own task folder, which has the grader beside it
	TicketTest string // in the fix round, the body of the test for the first ticket
}

// Write makes a pack in dir, which must be missing or empty.
func Write(dir string, options Options) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	pack, err := Task(options)
	if err != nil {
		return err
	}
	maps.Copy(pack, gomod.Kata())
	pack[assignment.FileName], err = options.Marshal()
	if err != nil {
		return err
	}
	return pack.Write(dir)
}

// Task returns the files of the task folder, by path.
func Task(options Options) (files.Set, error) {
	// In the fix round too, whose own selection has points that would tell which rules have a bug.
	selected, err := options.AsWritten().Select()
	if err != nil {
		return nil, err
	}
	parsed, err := template.ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	task := files.Set{}
	for _, p := range partsOf(view{options, selected}) {
		task[p.name], err = p.render(parsed)
		if err != nil {
			return nil, err
		}
	}
	if options.Round == assignment.Fix {
		task[stubFile] = []byte(options.Handout.Source)
	}
	return task, nil
}

const (
	readmeFile  = "task/README.md"
	stubFile    = "task/retry.go"
	exampleFile = "task/example_test.go"
	suiteFile   = "task/retry_test.go"
)

// A part is a file that is made from a template.
type part struct {
	name     string
	template string
	view     view
}

func partsOf(v view) []part {
	switch v.Round {
	case assignment.Test:
		return []part{
			{readmeFile, "tests.md.tmpl", v},
			{stubFile, "retry.go.tmpl", v.Whole()},
			{suiteFile, "tests_test.go.tmpl", v},
		}
	case assignment.Fix:
		return []part{
			{readmeFile, "fix.md.tmpl", v},
			{exampleFile, "ticket_test.go.tmpl", v},
		}
	}
	statement := "statement.md.tmpl"
	if v.Interview {
		statement = "brief.md.tmpl"
	}
	return []part{
		{readmeFile, statement, v},
		{stubFile, "retry.go.tmpl", v},
		{exampleFile, "example_test.go.tmpl", v},
	}
}

func (p part) render(parsed *template.Template) ([]byte, error) {
	var text bytes.Buffer
	if err := parsed.ExecuteTemplate(&text, p.template, p.view); err != nil {
		return nil, err
	}
	if path.Ext(p.name) == ".go" {
		return format.Source(text.Bytes())
	}
	return text.Bytes(), nil
}
