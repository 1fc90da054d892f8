package main

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/grading/result"
)

// checkout returns the main module's files, as git knows them.
func checkout(t *testing.T) tree {
	all := tree{}
	for name := range strings.Lines(succeed(t, command(root(t), "git", "ls-files", "--cached", "--others", "--exclude-standard"))) {
		if name = strings.TrimSpace(name); !strings.HasPrefix(name, "docs/libraries/") &&
			!strings.HasPrefix(name, "cmd/grade/browser/") {
			all[name] = readFile(t, root(t), name)
		}
	}
	return all
}

func withEnv(cmd *exec.Cmd, env ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

func TestInstalledFromAClone(t *testing.T) {
	skipUnlessSlow(t)
	origin, clone, bin := checkout(t).write(t), filepath.Join(t.TempDir(), "clone"), t.TempDir()
	for _, args := range [][]string{
		{"init", "-q"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "All"},
		{"clone", "-q", "file://" + origin, clone},
	} {
		succeed(t, command(origin, "git", args...))
	}

	// A candidate's half-written file does not break the command.
	require.NoError(t, os.WriteFile(filepath.Join(clone, "task", "retry.go"), []byte("package retry\nfunc Do("), 0o666))
	assert.Equal(t, result.BuildFailed, verdict(t, command(clone, "go", "run", "./cmd/grade")).Status)

	succeed(t, withEnv(command(clone, "go", "install", "./cmd/grade"), "GOBIN="+bin))
	require.NoError(t, os.RemoveAll(clone))
	require.NoError(t, os.RemoveAll(origin))
	checkInstalled(t, filepath.Join(bin, "grade"))
}

func TestInstalledAsAVersionedModule(t *testing.T) {
	skipUnlessSlow(t)
	const version = "v1.2.3"
	source, bin, modules := checkout(t), t.TempDir(), t.TempDir()
	proxy := tree{
		"list": version, version + ".info": `{"Version": "` + version + `"}`, version + ".mod": source["go.mod"],
		version + ".zip": source.under(gomod.Path + "@" + version).zip(t),
	}.under(gomod.Path + "/@v").write(t)
	downloads := filepath.Join(strings.TrimSpace(succeed(t, command("", "go", "env", "GOMODCACHE"))), "cache", "download")
	upstream := strings.TrimSpace(succeed(t, command("", "go", "env", "GOPROXY")))

	succeed(t, withEnv(command(bin, "go", "install", "-trimpath", gomod.Path+"/cmd/grade@"+version), "GOBIN="+bin, "GOMODCACHE="+modules,
		"GOPROXY=file://"+proxy+",file://"+downloads+","+upstream, "GONOSUMDB=*", "GOFLAGS=-modcacherw"))
	require.NoError(t, os.RemoveAll(modules))
	assert.Contains(t, succeed(t, command(bin, "./grade", "--version")), version)
	checkInstalled(t, filepath.Join(bin, "grade"))
}

func checkInstalled(t *testing.T, grade string) {
	answer, cache := corpus.Reference(), t.TempDir()
	dir := tree{
		"go.mod": "module enclosing\ngo 1.99\nreplace github.com/benbjohnson/clock => ./gone", "go.work": "go 1.99\nuse ./gone",
		"tmp/": "", "class/a.go": answer, "class/b.go": corpus.Edit("= var _ = strings.Clone(fmt.Sprint(slog.LevelWarn))").Source,
	}.write(t)
	run := func(args ...string) *exec.Cmd {
		return withEnv(command(dir, grade, args...), "GRADE_CACHE="+cache, "TMPDIR="+filepath.Join(dir, "tmp"),
			"GOFLAGS=-mod=vendor -gcflags=all=-N -tags=broken", "GOWORK="+filepath.Join(dir, "go.work"), "GOOS=plan9")
	}

	var firstRuns sync.WaitGroup
	var outcomes [2]outcome
	for i := range outcomes {
		firstRuns.Go(func() { outcomes[i] = execute(t, run("class/a.go")) })
	}
	firstRuns.Wait()
	assert.Contains(t, outcomes[0].stderr+outcomes[1].stderr, "first run: compiling")
	for _, out := range outcomes {
		assert.Contains(t, out.stdout, "100/100", out.stderr)
	}

	// Offline, and with no module cache: not even for a package that it has not compiled yet.
	offline := func(args ...string) *exec.Cmd { return withEnv(run(args...), "GOPROXY=off", "GOMODCACHE="+t.TempDir()) }
	assert.Contains(t, succeed(t, offline("class", "class", "--out", "out")), "2 graded")
	assert.Equal(t, "100", gradebook(t, filepath.Join(dir, "out"))[1]["score"])
	succeed(t, offline("start", "kata"))
	assert.Equal(t, result.NotStarted, verdict(t, offline("kata")).Status)
	assert.Equal(t, answer, succeed(t, offline("explain", "--reference")))
	assert.Contains(t, succeed(t, offline("scorecard", "class/a.go")), "50 of 50")
	succeed(t, offline("gradescope", "--out", "autograder.zip"))
	assert.Contains(t, succeed(t, offline("__complete", "--format", "")), "junit")

	// Grading adds nothing to the build cache.
	untouched := t.TempDir()
	succeed(t, withEnv(offline("class", "class", "--out", "again"), "GOCACHE="+untouched))
	left, err := os.ReadDir(untouched)
	require.NoError(t, err)
	assert.Empty(t, left)
}

// unpackAutograder lays out a folder as Gradescope does.
func unpackAutograder(t *testing.T, answer string, args ...string) string {
	dir := tree{"submission/retry.go": answer}.write(t)
	succeed(t, command(dir, "grade", append(args, "gradescope", "--out", "autograder.zip")...))
	archive, err := zip.OpenReader(filepath.Join(dir, "autograder.zip"))
	require.NoError(t, err)
	defer archive.Close()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "source"), archive)) // keeps the right to execute
	script, err := fs.ReadFile(archive, "run_autograder")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "run_autograder"), script, 0o777))
	return dir
}

func TestAutograder(t *testing.T) {
	skipUnlessSlow(t)
	dir := unpackAutograder(t, corpus.Edit("- p.Attempts = 3\n+ p.Attempts = 4\n= var _ net.Error").Source)
	succeed(t, command(dir, "source/setup.sh"))
	run := func() outcome {
		cmd := command(dir, "./run_autograder")
		cmd.Env = []string{"PATH=/usr/bin:/bin", "GOPROXY=off"}
		return execute(t, cmd)
	}

	// The folder above is first its owner's alone, and then open to all, as on Gradescope.
	for _, mode := range []fs.FileMode{0o700, 0o755} {
		require.NoError(t, os.Chmod(filepath.Dir(dir), mode))
		assert.Equal(t, outcome{}, run(), "it compiles nothing but the answer, and says nothing")
		var got gradescopeResults
		require.NoError(t, json.Unmarshal([]byte(readFile(t, dir, "results", "results.json")), &got))
		assert.Equal(t, 96, got.Score)
		assert.Contains(t, got.Tests[9].Output, "with Attempts left out")
	}

	// A grader that fails leaves no results. This one also says who ran it.
	require.NoError(t, os.WriteFile(filepath.Join(dir, "source", "grade"), []byte("#!/bin/sh\nid -u >&2\nexit 2"), 0))
	out := run()
	assert.Equal(t, 2, out.code)
	assert.Regexp(t, `^[1-9]\d*\n$`, out.stderr, "it is not root")
	left, err := os.ReadDir(filepath.Join(dir, "results"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAutograderRefusesAnotherGo(t *testing.T) {
	skipUnlessSlow(t)
	dir := unpackAutograder(t, "")
	mocks := scripts(t, tree{
		"go":   "exit 1",
		"dpkg": "echo amd64",
		"curl": `mkdir go && tar -czf go.tar.gz go && rmdir go`,
	})
	out := execute(t, withEnv(command(dir, "source/setup.sh"), "PATH="+mocks+":/usr/bin:/bin"))
	assert.Equal(t, 1, out.code)
	assert.Contains(t, out.stderr, "has the wrong checksum")
	assert.NoDirExists(t, filepath.Join(dir, "source", "go"))
}

// scripts writes shell scripts to a new folder, and returns that.
func scripts(t *testing.T, bodies tree) string {
	dir := t.TempDir()
	// A process that another test starts meanwhile would hold the file open, and so keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for name, body := range bodies {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o777))
	}
	return dir
}
