package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata"
	"example.com/retrykata/internal/grading/result"
)

func TestSuiteInTheOtherModes(t *testing.T) {
	skipUnlessSlow(t)
	grade := func(source string, env ...string) *result.Result {
		cmd := withEnv(command("", "grade", "--round", "test", "-"), env...)
		cmd.Stdin = strings.NewReader(source)
		return verdict(t, cmd)
	}
	noRace := grade(retrykata.ModelSuite, "CGO_ENABLED=0")
	assert.False(t, noRace.Checks.Race)
	checkFullMarks(t, noRace)

	plain := []string{laterGo(t), "GRADE_CACHE=" + t.TempDir()}
	checkFullMarks(t, grade(retrykata.ModelSuite, plain...))
	broken := suiteOf("func TestTypo(t *testing.T) { t.Eror() }")
	assert.Equal(t, grade(broken).Problems, grade(broken, plain...).Problems)
}

func TestSuiteOnGradescope(t *testing.T) {
	skipUnlessSlow(t)
	dir := unpackAutograder(t, suiteOf("func TestHonest(t *testing.T) { honest(t) }"), "--round", "test")
	succeed(t, command(dir, "source/setup.sh"))
	require.NoError(t, os.Chmod(filepath.Dir(dir), 0o755))

	cmd := command(dir, "./run_autograder")
	cmd.Env = []string{"PATH=/usr/bin:/bin", "GOPROXY=off"}
	assert.Equal(t, outcome{}, execute(t, cmd), "it compiles nothing but the suite, and says nothing")
	var got gradescopeResults
	require.NoError(t, json.Unmarshal([]byte(readFile(t, dir, "results", "results.json")), &got))
	assert.Equal(t, 6, got.Score)
	assert.Contains(t, got.Tests[1].Output, "caught by TestHonest")
}
