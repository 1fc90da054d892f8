package autograder

import (
	"strings"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/rounds/assignment"
)

// addWarmSuite makes the warm folder a pack of the test round, with a suite that imports all that one may.
func addWarmSuite(content files.Set) (err error) {
	imports := `import _ "` + strings.Join(screen.TestPackages(), "\"\nimport _ \"") + `"`
	content["warm/warm_test.go"] = []byte("package retry\n\nimport \"testing\"\n" + imports +
		"\n\nfunc TestWarm(*testing.T) {}\n")
	content["warm/"+assignment.FileName], err = assignment.Assignment{Round: assignment.Test}.Marshal()
	return err
}
