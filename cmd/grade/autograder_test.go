package main

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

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
