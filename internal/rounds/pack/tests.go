package pack

import (
	"bytes"
	_ "embed"
	"text/template"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/rounds/assignment"
)

// ExampleSuite is the source of the one test in a pack of the test round.
//
//go:embed templates/tests_test.go.tmpl
var ExampleSuite string

// testRoundTask returns the task folder of the test round. The implementations keep
// every rule, whichever are marked, so the stub and the statement are always whole.
func testRoundTask(options Options) (files.Set, error) {
	selected, err := options.Select()
	if err != nil {
		return nil, err
	}
	whole, err := Task(Options{Assignment: assignment.Assignment{Round: assignment.Write}})
	if err != nil {
		return nil, err
	}
	statement, err := template.ParseFS(templates, "templates/tests.md.tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = statement.Execute(&text, testRoundView{view{Options: options, selected: selected}})
	return files.Set{
		"task/README.md":     text.Bytes(),
		"task/retry.go":      whole["task/retry.go"],
		"task/retry_test.go": []byte(ExampleSuite),
	}, err
}

type testRoundView struct{ view }

func (testRoundView) Contract() []rules.Rule { return rules.All() }

// Unmarked reports whether some rules earn no points.
func (v testRoundView) Unmarked() bool { return len(v.selected) < len(rules.All()) }
