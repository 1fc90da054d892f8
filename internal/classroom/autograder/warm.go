package autograder

import (
	"fmt"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/pack"
)

// warmUp returns a hand-in that imports all that one may. setup.sh grades it, so that no student's run compiles those.
func warmUp(round assignment.Round) (files.Set, error) {
	stub := assignment.Assignment{Round: assignment.Write, Stage: rules.Core}
	task, err := pack.Task(pack.Options{Assignment: stub})
	if err != nil {
		return nil, err
	}
	warm := files.Set{
		"warm/retry.go":   task["task/retry.go"],
		"warm/imports.go": importing(screen.Packages()),
	}
	if round != assignment.Test {
		return warm, nil
	}
	const test = "import \"testing\"\n\nfunc TestWarm(*testing.T) {}\n"
	warm["warm/warm_test.go"] = append(importing(screen.TestPackages()), test...)
	warm["warm/"+assignment.FileName], err = assignment.Assignment{Round: assignment.Test}.Marshal()
	return warm, err
}

func importing(packages []string) []byte {
	source := []byte("package retry\n\n")
	for _, imported := range packages {
		source = fmt.Appendf(source, "import _ %q\n", imported)
	}
	return source
}
