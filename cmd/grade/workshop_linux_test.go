package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
)

// A workshop is a cache and a temporary folder of a test's own, to be damaged.
type workshop struct {
	*testing.T
	dir    string // holds right answers: retry.go, and json.go with an import that is new to a kit
	cache  string
	tmp    string
	always []string // settings for every run
}

func newWorkshop(t *testing.T) *workshop {
	skipUnlessSlow(t)
	t.Parallel()
	answer := corpus.Reference()
	withJSON := strings.Replace(answer, "\nimport (", "\nimport _ \"encoding/json\"\nimport (", 1)
	dir := tree{"retry.go": answer, "json.go": withJSON, "class/a.go": answer, "tmp/": ""}.write(t)
	return &workshop{T: t, dir: dir, cache: filepath.Join(dir, "cache"), tmp: filepath.Join(dir, "tmp")}
}

// command runs grade in the workshop, with some more settings.
func (w *workshop) command(env []string, args ...string) *exec.Cmd {
	own := []string{"GRADE_CACHE=" + w.cache, "TMPDIR=" + w.tmp}
	return withEnv(command(w.dir, "grade", args...), slices.Concat(own, w.always, env)...)
}

// grade returns the command that grades an answer.
func (w *workshop) grade(answer string, env ...string) *exec.Cmd {
	return w.command(env, answer, "--format", "json")
}

// fair checks that a right answer got 100, or else exit 2 and no score.
func (w *workshop) fair(out outcome) outcome {
	w.Helper()
	if out.code == 2 {
		assert.Empty(w, out.stdout)
		assert.NotEmpty(w, out.stderr)
		return out
	}
	require.Equal(w, 100, w.result(out).Score, "%s%s", out.stderr, out.stdout)
	return out
}

func (w *workshop) result(out outcome) (r result.Result) {
	w.Helper()
	require.NoError(w, json.Unmarshal([]byte(out.stdout), &r), out.stderr)
	return r
}

// passes checks that a right answer gets 100, with the race detector.
func (w *workshop) passes(cmd *exec.Cmd) outcome {
	w.Helper()
	out := w.fair(execute(w, cmd))
	require.Zero(w, out.code, out.stderr)
	assert.True(w, w.result(out).Checks.Race, out.stderr)
	return out
}

// stops checks that a run gives no score, and says some words.
func (w *workshop) stops(cmd *exec.Cmd, words string) {
	w.Helper()
	out := w.fair(execute(w, cmd))
	assert.Equal(w, 2, out.code)
	assert.Contains(w, out.stderr, words)
}

// healthy checks a run with nothing wrong.
func (w *workshop) healthy() {
	w.Helper()
	w.passes(w.grade("retry.go"))
}

// afterMount makes a command run in a mount namespace of its own, which ends with it.
func (w *workshop) afterMount(cmd *exec.Cmd, mountArgs string) *exec.Cmd {
	if exec.Command("unshare", "-Urm", "true").Run() != nil {
		w.Skip("this system has no user namespaces")
	}
	script := "mount " + mountArgs + ` && exec "$@"`
	args := append([]string{"-Urm", "sh", "-c", script, "sh"}, cmd.Args...)
	mounted := command(cmd.Dir, "unshare", args...)
	mounted.Env = cmd.Env
	return mounted
}

// withRoom gives a command a small, empty disk in place of a folder.
func (w *workshop) withRoom(kilobytes int, folder string, cmd *exec.Cmd) *exec.Cmd {
	return w.afterMount(cmd, fmt.Sprintf("-t tmpfs -o size=%dk tmpfs '%s'", kilobytes, folder))
}

// alteredGo returns the setting for a Go in which one tool is a script. In that, $real is the tool itself.
func alteredGo(t *testing.T, tool, script string) string {
	goRoot := goEnv(t, "GOROOT")
	toolDir := goEnv(t, "GOTOOLDIR")
	altered := t.TempDir()
	link := func(target, name string) {
		name = filepath.Join(altered, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		require.NoError(t, os.Symlink(target, name))
	}
	for _, name := range []string{"VERSION", "go.env", "bin", "lib", "src", "pkg/include"} {
		link(filepath.Join(goRoot, name), name)
	}
	tools, err := filepath.Glob(filepath.Join(toolDir, "*"))
	require.NoError(t, err)
	for _, target := range tools {
		name := filepath.Base(target)
		if name == tool {
			target = filepath.Join(scripts(t, tree{tool: "real='" + target + "'\n" + script}), tool)
		}
		link(target, filepath.Join("pkg", "tool", filepath.Base(toolDir), name))
	}
	return "GOROOT=" + altered
}
