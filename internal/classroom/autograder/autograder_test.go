package autograder

import (
	"archive/zip"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/rounds/assignment"
)

var core = assignment.Assignment{Round: assignment.Write, Stage: rules.Core}

func TestTheZipHoldsWhatTheScriptsUse(t *testing.T) {
	out := filepath.Join(t.TempDir(), "autograder.zip")
	earlier, err := zipped(nil)
	require.NoError(t, err)
	require.NoError(t, files.Replace(out, earlier))
	require.NoError(t, Write(out, core), "an earlier autograder is replaced")

	archive, err := zip.OpenReader(out)
	require.NoError(t, err)
	defer archive.Close()
	for name, mode := range map[string]fs.FileMode{
		"setup.sh":                    0o755,
		"run_autograder":              0o755,
		"user.sh":                     0o644,
		"warm/retry.go":               0o644,
		"kata/go.mod":                 0o644,
		"kata/cmd/grade/main.go":      0o644,
		"kata/solution/suite_test.go": 0o644,
	} {
		info, err := fs.Stat(archive, name)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode(), name)
	}
	want, err := core.Marshal()
	require.NoError(t, err)
	got, err := fs.ReadFile(archive, "pack/"+assignment.FileName)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestNoOtherFileIsReplaced(t *testing.T) {
	emptyZip := "PK\x05\x06" + string(make([]byte, 18))
	for _, content := range []string{"my notes", emptyZip} {
		out := filepath.Join(t.TempDir(), "autograder.zip")
		require.NoError(t, files.Replace(out, []byte(content)))
		require.ErrorContains(t, Write(out, core), "is not an autograder")
		left, err := os.ReadFile(out)
		require.NoError(t, err)
		assert.Equal(t, content, string(left))
	}
}

func TestTheWarmUpImportsAllThatIsAllowed(t *testing.T) {
	for _, test := range []struct {
		round assignment.Round
		file  string
		want  []string
	}{
		{assignment.Write, "warm/imports.go", screen.Packages()},
		{assignment.Fix, "warm/imports.go", screen.Packages()},
		{assignment.Test, "warm/warm_test.go", screen.TestPackages()},
	} {
		warm, err := warmUp(test.round)
		require.NoError(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), test.file, warm[test.file], 0)
		require.NoError(t, err)
		var imported []string
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imported = append(imported, path)
		}
		assert.Subset(t, imported, test.want, test.round)
		_, isPack := warm["warm/"+assignment.FileName]
		assert.Equal(t, test.round == assignment.Test, isPack, "only a pack's file makes it a suite")
	}
}
