package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/result"
)

var (
	update = flag.Bool("update", false, "rewrite generated files and transcripts")
	slow   = flag.Bool("slow", false, "also grade the whole corpus, install the command, and run into its limits")
)

func skipUnlessSlow(t *testing.T) {
	if !*slow {
		t.Skip("pass -slow")
	}
}

// TestMain puts the real command on PATH as grade.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"grade": main}) }

// root returns the top of the checkout.
func root(t testing.TB) string {
	dir, err := filepath.Abs(filepath.Join("..", ".."))
	require.NoError(t, err)
	return dir
}

// A tree is files' contents by path.
type tree map[string]string

// write puts the tree in a new folder, and returns that.
func (tr tree) write(t testing.TB) string {
	dir := t.TempDir()
	set := files.Set{}
	for name, text := range tr {
		if strings.HasSuffix(name, "/") {
			require.NoError(t, os.MkdirAll(filepath.Join(dir, name), 0o777))
		} else {
			set[name] = []byte(text)
		}
	}
	require.NoError(t, set.Write(dir))
	return dir
}

func (tr tree) zip(t testing.TB) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(tr)) {
		file, err := archive.Create(name)
		require.NoError(t, err)
		_, err = file.Write([]byte(tr[name]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.String()
}

// under returns the tree moved into a folder.
func (tr tree) under(dir string) tree {
	moved := tree{}
	for name, text := range tr {
		moved[dir+"/"+name] = text
	}
	return moved
}

func readFile(t testing.TB, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

// An outcome is what a command printed, and its exit code.
type outcome struct {
	stdout, stderr string
	code           int
}

func execute(t testing.TB, cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		require.NoError(t, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	cmd.Env = os.Environ()
	return cmd
}

func withEnv(cmd *exec.Cmd, env ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// succeed runs a command that must exit 0, and returns its output.
func succeed(t testing.TB, cmd *exec.Cmd) string {
	out := execute(t, cmd)
	require.Zero(t, out.code, "%s\n%s%s", cmd, out.stdout, out.stderr)
	return out.stdout
}

// verdict runs a command that grades, and checks that its exit code fits its result.
func verdict(t testing.TB, cmd *exec.Cmd) *result.Result {
	cmd.Args = append(cmd.Args, "--format", "json")
	out := execute(t, cmd)
	var r result.Result
	require.NoError(t, json.Unmarshal([]byte(out.stdout), &r), out.stderr)
	wantCode := 1
	if r.Status == result.Passed {
		wantCode = 0
	}
	require.Equal(t, wantCode, out.code)
	return &r
}

func gradeSource(t testing.TB, source string, args ...string) *result.Result {
	cmd := command("", "grade", append(args, "-")...)
	cmd.Stdin = strings.NewReader(source)
	return verdict(t, cmd)
}

// golden checks a file of the checkout, or rewrites it under -update.
func golden(t *testing.T, path, want string) {
	if *update {
		require.NoError(t, files.Replace(path, []byte(want)))
	}
	require.Equal(t, want, readFile(t, path), "%s is out of date: go test ./cmd/grade -update", path)
}

// goldenPart does the same for what stands between <!-- name --> and <!-- end -->.
func goldenPart(t *testing.T, path, name, want string) {
	before, rest, found := strings.Cut(readFile(t, path), "<!-- "+name+" -->\n")
	require.True(t, found, "%s has no part %s", path, name)
	_, after, _ := strings.Cut(rest, "<!-- end -->")
	golden(t, path, before+"<!-- "+name+" -->\n"+want+"<!-- end -->"+after)
}
