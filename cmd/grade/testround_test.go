package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/retrykata"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/pack"
	"example.com/retrykata/internal/rounds/test/lineup"
)

func checkFullMarks(t testing.TB, r *result.Result) {
	assert.Equal(t, result.Passed, r.Status, "%+v %+v", r.Problems, r.ToFix())
	assert.Empty(t, r.UnfairTests)
	if r.Checks.Race {
		assert.Equal(t, 100, r.Score)
	} else {
		assert.Equal(t, []string{"concurrency"}, r.Unchecked)
	}
}

func TestModelSuiteScores100(t *testing.T) {
	t.Parallel()
	r := verdict(t, command(root(t), "grade", "--round", "test", "solution"))
	checkFullMarks(t, r)
	assert.Equal(t, []string{"suite_test.go"}, r.Submission.Files)
}

func TestPacksExampleScoresLittle(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, command(dir, "grade", "start", "pack", "--round", "test"))
	r := verdict(t, command(dir, "grade", "pack"))
	assert.Equal(t, result.Failed, r.Status)
	assert.Empty(t, r.UnfairTests)
	assert.Less(t, r.Score, 15)
	assert.Equal(t, "TestFirstExample", r.Rule("attempts").Faults[0].CaughtBy)
	checkReportsAreTame(t, r)
}

const suiteHelpers = `
var errDown = errors.New("down")

func failing(context.Context) (int, error) { return 0, errDown }
`

const honestTest = `
func honest(t *testing.T) {
	for _, attempts := range []int{1, 4} {
		calls := 0
		retry.Do(t.Context(), retry.Policy{Attempts: attempts}, func(context.Context) (int, error) {
			calls++
			return 0, errDown
		})
		if calls != attempts {
			t.Errorf("%d calls", calls)
		}
	}
}
`

// suiteOf makes a file of some tests, with the helpers and the imports that they use.
func suiteOf(tests string) string {
	tests += suiteHelpers
	if strings.Contains(tests, "honest") {
		tests += honestTest
	}
	source := "package retry_test\n"
	for imported := range strings.FieldsSeq(`bytes context errors fmt io log os regexp runtime runtime/debug
		strings sync testing testing/synctest time go.uber.org/goleak
		github.com/stretchr/testify/assert math/rand/v2 kata/retry`) {
		name := path.Base(strings.TrimSuffix(imported, "/v2"))
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(tests) {
			source += fmt.Sprintf("import %q\n", imported)
		}
	}
	return source + tests
}

var suiteLabel = regexp.MustCompile(`(?m)^(score|status|says|unfair|slow): (.*)\n`)

func TestSuitesThatMisbehave(t *testing.T) {
	t.Parallel()
	for _, file := range txtar.Parse([]byte(readFile(t, "testdata", "suites.txtar"))).Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			labels := map[string][]string{}
			for _, match := range suiteLabel.FindAllStringSubmatch(string(file.Data), -1) {
				labels[match[1]] = append(labels[match[1]], match[2])
			}
			if labels["slow"] != nil {
				skipUnlessSlow(t)
			}
			r := gradeSource(t, suiteOf(suiteLabel.ReplaceAllString(string(file.Data), "")), "--round", "test")
			checkSuite(t, labels, r)
		})
	}
}

func checkSuite(t *testing.T, labels map[string][]string, r *result.Result) {
	var text strings.Builder
	require.NoError(t, report.Text(&text, r))
	t.Log(text.String())
	assert.Equal(t, labels["score"][0], fmt.Sprint(r.Score))
	assert.Equal(t, append(labels["status"], "failed")[0], string(r.Status))
	for _, words := range labels["says"] {
		assert.Contains(t, strings.Join(strings.Fields(text.String()), " "), words)
	}
	var unfair []string
	for _, test := range r.UnfairTests {
		unfair = append(unfair, test.Name)
	}
	if want := strings.Join(labels["unfair"], " "); want != "?" {
		assert.Equal(t, want, strings.Join(unfair, " "))
	}
	checkReportsAreTame(t, r)
}

func TestClassOfSuites(t *testing.T) {
	t.Parallel()
	dir := tree{
		"all/student-a/retry_test.go":  suiteOf("func TestHonest(t *testing.T) { honest(t) }"),
		"all/student-a/retry.go":       "this plays no part",
		"all/student-b/suite_test.go":  retrykata.ModelSuite,
		"all/student-c/retry.go":       retrykata.Reference,
		"all/student-f/retry_test.go":  pack.ExampleSuite,
		"all/student-g/retry_test.go":  pack.ExampleSuite,
		"late/student-d/retry.go":      retrykata.Reference,
		"late/student-e/task/retry.go": retrykata.Reference,
	}.write(t)
	class := func(download string, args ...string) *exec.Cmd {
		args = append(args, "--out", "marks", "--rules", "attempts,success", "--unconfined")
		return command(dir, "grade", append([]string{"class", download}, args...)...)
	}
	succeed(t, class("all", "--round", "test"))
	grades := readFile(t, dir, "marks", "grades.csv")
	assert.Regexp(t, `student-a.*,6,11,`, grades)
	assert.Regexp(t, `student-b.*,11,11,.*reference`, grades)
	assert.Regexp(t, `student-c.*refused`, grades)
	assert.NotContains(t, grades, "same-", "the example is nobody's copy")

	mixed := execute(t, class("late"))
	assert.Equal(t, 2, mixed.code)
	assert.Contains(t, mixed.stderr, "holds results for another round")
	assert.Equal(t, grades, readFile(t, dir, "marks", "grades.csv"))
}

func TestScorecardOfASuite(t *testing.T) {
	t.Parallel()
	dir := tree{"retry_test.go": suiteOf(`
		func TestHonest(t *testing.T) { honest(t) }
		func TestWrong(t *testing.T) { t.Fail() }`)}.write(t)
	sheet := execute(t, command(dir, "grade", "scorecard", ".", "--round", "test", "--unconfined")).stdout
	assert.Contains(t, sheet, "## Mark: 6/50")
	assert.Contains(t, sheet, "| attempts | 6/6 | fn is called once more than Attempts | TestHonest |")
	assert.Contains(t, sheet, "- TestWrong (retry\\_test.go:")
}

var suiteSoak = flag.Int("suite-soak", 0, "grade the model suite this many times on a busy machine")

func TestModelSuiteUnderLoad(t *testing.T) {
	if *suiteSoak == 0 {
		t.Skip("pass -suite-soak N")
	}
	for range 4 {
		busy := exec.CommandContext(t.Context(), "sh", "-c", "while kill -0 $PPID; do :; done")
		require.NoError(t, busy.Start())
		t.Cleanup(func() { _ = busy.Wait() })
	}
	for range *suiteSoak {
		checkFullMarks(t, gradeSource(t, retrykata.ModelSuite, "--round", "test"))
	}
}

// BenchmarkSuite grades the model suite, and then swaps each implementation in under go test -race, two
// at a time, once each. The suite is new each time, as the go command's cache would otherwise hold it.
func BenchmarkSuite(b *testing.B) {
	b.Run("plain", func(b *testing.B) { benchmarkSuite(b, "exec go test -race -trimpath -timeout=5s ./task") })
	b.Run("tuned", func(b *testing.B) { // no vet, no second's sleep at exit, and a stop at the first failure
		benchmarkSuite(b, "GORACE=atexit_sleep_ms=0 exec go test -race -trimpath -timeout=5s -vet=off -failfast ./task")
	})
}

func benchmarkSuite(b *testing.B, goTest string) {
	suite := strings.Replace(retrykata.ModelSuite, gomod.Path+"/solution", gomod.Path+"/task", 1)
	gradeSource(b, suite, "--round", "test") // the first run compiles the kit
	swapIn(b, goTest, suite, lineup.Sources()[:1])
	var ours, theirs, ourCPU, theirCPU time.Duration
	for b.Loop() {
		fresh := fmt.Sprintf("%s\nvar _ = %d\n", suite, time.Now().UnixNano())
		cmd := command("", "grade", "--round", "test", "-")
		cmd.Stdin = strings.NewReader(fresh)
		start := time.Now()
		checkFullMarks(b, verdict(b, cmd))
		ours += time.Since(start)
		ourCPU += cpuOfCommand(cmd)

		start = time.Now()
		theirCPU += swapIn(b, goTest, fresh, lineup.Sources())
		theirs += time.Since(start)
	}
	b.ReportMetric(ours.Seconds()/float64(b.N), "s/grade")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "s/swap")
	b.ReportMetric(float64(theirs)/float64(ours), "times-faster")
	b.ReportMetric(float64(theirCPU)/float64(ourCPU), "times-less-CPU")
}

func cpuOfCommand(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// swapIn returns the CPU time that it took.
func swapIn(b *testing.B, goTest, suite string, implementations []string) time.Duration {
	var cpu atomic.Int64
	var group errgroup.Group
	group.SetLimit(2)
	for i, source := range implementations {
		module := tree{"task/retry.go": source, "task/retry_test.go": suite}
		for name, data := range gomod.Kata() {
			module[name] = string(data)
		}
		dir := module.write(b)
		isRight := i < len(lineup.Rights())
		group.Go(func() error {
			cmd := command(dir, "sh", "-c", goTest)
			out, err := cmd.CombinedOutput()
			cpu.Add(int64(cpuOfCommand(cmd)))
			if isRight != (err == nil) {
				return fmt.Errorf("go test disagrees on implementation %d:\n%s", i, out)
			}
			return nil
		})
	}
	require.NoError(b, group.Wait())
	return time.Duration(cpu.Load())
}
