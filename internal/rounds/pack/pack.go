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
	"slices"
	"text/template"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/rounds/assignment"
)

//go:embed templates
var templates embed.FS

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
	if options.Round == assignment.Test {
		return testRoundTask(options)
	}
	if options.Round == assignment.Fix {
		return fixTask(options)
	}
	statement := "statement.md.tmpl"
	if options.Interview {
		statement = "brief.md.tmpl"
	}
	parsed, err := template.ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	selected, err := options.Select()
	if err != nil {
		return nil, err
	}
	task := files.Set{}
	for name, source := range map[string]string{
		"task/README.md": statement, "task/retry.go": "retry.go.tmpl", "task/example_test.go": "example_test.go.tmpl",
	} {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, source, view{options, selected}); err != nil {
			return nil, err
		}
		if task[name] = text.Bytes(); path.Ext(name) == ".go" {
			if task[name], err = format.Source(text.Bytes()); err != nil {
				return nil, err
			}
		}
	}
	return task, nil
}

// view is what the templates see.
type view struct {
	Options
	selected []rules.Rule
}

func (view) Do() string            { return scenario.DoSignature }
func (view) Wrap() string          { return scenario.WrapSignature }
func (view) StubError() string     { return scenario.StubError }
func (view) StubWrapError() string { return scenario.StubWrapError }

// Has reports whether any rule of this stage or a later one is asked.
func (v view) Has(stage rules.Stage) bool { return v.selected[len(v.selected)-1].Stage.Includes(stage) }

// Asks reports whether all these rules are asked.
func (v view) Asks(ids ...string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(rules.IDs(v.selected), id) })
}

func (v view) Stages() []rules.Group { return rules.ByStage(v.selected) }
