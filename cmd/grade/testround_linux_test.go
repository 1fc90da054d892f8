package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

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

// timedSuite has a fair test in real time, which a stall fails, and one that earns the points of attempts.
var timedSuite = suiteOf(`
	func TestTimed(t *testing.T) {
		synctest.Test(t, func(*testing.T) {}) // so that the rest is left in real time
		start := time.Now()
		fmt.Println("timing")
		retry.Do(t.Context(), retry.Policy{}, func(context.Context) (int, error) { return 1, nil })
		time.Sleep(50 * time.Millisecond)
		took := time.Since(start)
		fmt.Println("timed")
		if took > 300*time.Millisecond {
			t.Error(took)
		}
	}
	func TestHonest(t *testing.T) { honest(t) }`)

// gradeWithStalls grades timedSuite, and holds up so many of its processes in mid-test, as a busy machine would.
func gradeWithStalls(t *testing.T, most int) outcome {
	tmp := t.TempDir()
	cmd := command("", "grade", "--round", "test", "--rules", "attempts", "-")
	cmd.Env = append(cmd.Env, "TMPDIR="+tmp)
	cmd.Stdin = strings.NewReader(timedSuite)
	done := make(chan outcome, 1)
	go func() { done <- execute(t, cmd) }()

	stalls := 0
	for stalls < most && len(done) == 0 {
		for _, link := range processesFrom(tmp) {
			if stallIfTiming(filepath.Dir(link)) {
				stalls++
			}
		}
		time.Sleep(time.Millisecond) // leaves the cores to the other tests
	}
	out := <-done
	require.NotZero(t, stalls, out.stderr)
	return out
}

// stallIfTiming takes a folder of /proc. Its process may end at any moment, so errors mean nothing.
func stallIfTiming(process string) bool {
	printed, _ := os.ReadFile(filepath.Join(process, "fd", "2"))
	if !strings.HasSuffix(string(printed), "timing\n") {
		return false
	}
	id, _ := strconv.Atoi(filepath.Base(process))
	_ = syscall.Kill(id, syscall.SIGSTOP)
	time.Sleep(350 * time.Millisecond)
	_ = syscall.Kill(id, syscall.SIGCONT)
	return true
}

func TestAStallDoesNotMakeATestUnfair(t *testing.T) {
	t.Parallel()
	out := gradeWithStalls(t, 2)
	assert.Zero(t, out.code, out.stderr)
	assert.NotContains(t, out.stdout, "TestTimed")
}

func TestAMachineThatAlwaysStallsGivesNoMark(t *testing.T) {
	skipUnlessSlow(t)
	out := gradeWithStalls(t, 1000)
	assert.Equal(t, 2, out.code)
	assert.Empty(t, out.stdout)
	assert.Contains(t, out.stderr, "too busy to mark a test that runs in real time")
	assert.Contains(t, out.stderr, "TestTimed")
}
