package main

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/gomod"
)

// baselineTest is the least that any grader built on go test can cost.
const baselineTest = `package retry

import (
	"context"
	"testing"

	"github.com/benbjohnson/clock"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestDo(t *testing.T) {
	defer goleak.VerifyNone(t)
	_, err := Do(t.Context(), Policy{Clock: clock.NewMock()}, func(context.Context) (int, error) { return 1, nil })
	require.NoError(t, err)
}
`

// A workbench is a module in which an answer is edited and then graded or tested.
type workbench struct {
	b   *testing.B
	dir string
}

func newWorkbench(b *testing.B) workbench {
	dir := tree{"retry_test.go": baselineTest}.write(b)
	require.NoError(b, gomod.Kata().Write(dir))
	return workbench{b, dir}
}

// edit changes the answer in a way that the linker cannot drop, so that nothing is cached.
func (w workbench) edit(source string) {
	source += fmt.Sprintf("\nvar edition []byte\nfunc init() { edition = []byte(`%d`) }\n", time.Now().UnixNano())
	require.NoError(w.b, os.WriteFile(filepath.Join(w.dir, "retry.go"), []byte(source), 0o666))
}

func (w workbench) time(source string, wantCode int, name string, args ...string) time.Duration {
	w.edit(source)
	start := time.Now()
	out := execute(w.b, command(w.dir, name, args...))
	require.Equal(w.b, wantCode, out.code, out.stdout+out.stderr)
	return time.Since(start)
}

// buildGrade builds the command as users have it. The test binary is twice the size.
func buildGrade(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "grade")
	succeed(b, command("", "go", "build", "-o", path, "."))
	return path
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

var beside = flag.String("beside", "", "also time this other build of grade in BenchmarkEditToVerdict")

// timings are what each contender took, turn after turn.
type timings map[string][]time.Duration

func (ts timings) note(name string, took time.Duration) { ts[name] = append(ts[name], took) }

// report gives the medians, and the ratios that are named as "a/b".
func (ts timings) report(b *testing.B, ratios ...string) {
	b.ReportMetric(0, "ns/op")
	for name, times := range ts {
		b.ReportMetric(median(times), name+"-ms")
	}
	for _, ratio := range ratios {
		above, below, _ := strings.Cut(ratio, "/")
		if ts[above] != nil && ts[below] != nil {
			b.ReportMetric(median(ts[above])/median(ts[below]), ratio)
		}
	}
}

// timeWatch returns what times an edit in watch.
func timeWatch(b *testing.B, grade string) (edit func() time.Duration) {
	watched := newWorkbench(b)
	watched.edit(corpus.Reference())
	watch := command(watched.dir, grade, "watch")
	stdout, err := watch.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, watch.Start())
	b.Cleanup(func() {
		_ = watch.Process.Signal(os.Interrupt)
		_ = watch.Wait()
	})
	reports := bufio.NewScanner(stdout)
	awaitReport(reports)
	return func() time.Duration {
		start := time.Now()
		watched.edit(corpus.Reference())
		require.Contains(b, awaitReport(reports), "100/100")
		return time.Since(start)
	}
}

// BenchmarkEditToVerdict has the contenders take turns, so that a noisy machine slows all alike.
func BenchmarkEditToVerdict(b *testing.B) {
	grade := buildGrade(b)
	bench := newWorkbench(b)
	editInWatch := timeWatch(b, grade)
	right := corpus.Reference()
	wrong := corpus.Wrong()
	half := corpus.HalfFinished()

	times := timings{}
	takeTurns := func() {
		turn := 17 * len(times["grade"]) // a stride that visits each rule's answers
		times.note("race", bench.time(right, 0, "go", "test", "-race"))
		times.note("plain", bench.time(right, 0, "go", "test"))
		times.note("grade", bench.time(right, 0, grade))
		if *beside != "" {
			times.note("other", bench.time(right, 0, *beside))
		}
		times.note("failing", bench.time(wrong[turn%len(wrong)].Source, 1, grade))
		times.note("half", bench.time(half[turn%len(half)].Source, 1, grade))
		times.note("watch", editInWatch())
	}
	takeTurns() // to warm the caches
	clear(times)
	for b.Loop() {
		takeTurns()
	}
	times.report(b, "race/grade", "plain/grade", "grade/other", "failing/grade", "half/grade")
}

// BenchmarkClass grades 200 different answers. Each turn also runs go test -race on 20, two at a time.
func BenchmarkClass(b *testing.B) {
	const size, sampled = 200, 20
	grade := buildGrade(b)
	answers := slices.Concat(corpus.Right(), corpus.Wrong())
	download := tree{}
	for i := range size {
		download[fmt.Sprint(i, ".go")] = answers[i*len(answers)/size].Source
	}
	dir := download.write(b)
	benches := []workbench{newWorkbench(b), newWorkbench(b)}
	gradeClass := func() { succeed(b, command(dir, grade, "class", ".", "--out", b.TempDir())) }

	// Each side first compiles the packages that it imports.
	benches[0].time(corpus.Reference(), 0, "go", "test", "-race")
	gradeClass()

	times := timings{}
	for b.Loop() {
		start := time.Now()
		gradeClass()
		times.note("grade", time.Since(start)/size)

		start = time.Now()
		var pair sync.WaitGroup
		for _, bench := range benches {
			pair.Go(func() {
				for range sampled / len(benches) {
					bench.time(corpus.Reference(), 0, "go", "test", "-race")
				}
			})
		}
		pair.Wait()
		times.note("race", time.Since(start)/sampled)
	}
	times.report(b, "race/grade")
}

// BenchmarkFirstRun starts each command with nothing compiled, and the modules downloaded.
func BenchmarkFirstRun(b *testing.B) {
	cold := func(dir string, args ...string) time.Duration {
		cmd := withEnv(command(dir, "go", args...), "GOCACHE="+b.TempDir(), "GRADE_CACHE="+b.TempDir())
		start := time.Now()
		succeed(b, cmd)
		return time.Since(start)
	}
	bench := newWorkbench(b)
	bench.edit(corpus.Reference())
	times := timings{}
	for b.Loop() {
		times.note("race", cold(bench.dir, "test", "-race"))
		times.note("grade", cold(root(b), "run", "./cmd/grade", "./solution"))
	}
	times.report(b, "race/grade")
}
