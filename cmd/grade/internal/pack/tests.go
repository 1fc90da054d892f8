package pack

import (
	"bytes"
	"text/template"

	"example.com/retrykata/cmd/grade/internal/assignment"
	"example.com/retrykata/cmd/grade/internal/files"
	"example.com/retrykata/grader/rules"
)

// ExampleSuite is the path, in a pack of the test round, of its one test.
const ExampleSuite = "task/retry_test.go"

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
	task := files.Set{"task/retry.go": whole["task/retry.go"]}
	for name, source := range map[string]string{"task/README.md": "tests.md.tmpl", ExampleSuite: "tests_test.go.tmpl"} {
		parsed, err := template.ParseFS(templates, "templates/"+source)
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		if err := parsed.Execute(&text, testRoundView{view{Options: options, selected: selected}}); err != nil {
			return nil, err
		}
		task[name] = text.Bytes()
	}
	return task, nil
}

type testRoundView struct{ view }

func (testRoundView) Contract() []rules.Rule { return rules.All() }

// Unmarked reports whether some rules earn no points.
func (v testRoundView) Unmarked() bool { return len(v.selected) < len(rules.All()) }
