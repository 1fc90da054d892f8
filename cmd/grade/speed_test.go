package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	source += fmt.Sprintf("\nvar edition []byte\nfunc init() { edition = []byte(%q) }\n", strconv.FormatInt(time.Now().UnixNano(), 10))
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

// BenchmarkEditToVerdict takes its turns in rounds, so that a noisy machine slows all alike.
func BenchmarkEditToVerdict(b *testing.B) {
	grade, right, wrong := buildGrade(b), corpus.Reference(), corpus.Wrong()
	half := corpus.HalfFinished()
	bench, watched := newWorkbench(b), newWorkbench(b)
	watched.edit(right)
	watch := command(watched.dir, grade, "watch")
	stdout, err := watch.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, watch.Start())
	defer func() { _, _ = watch.Process.Signal(os.Interrupt), watch.Wait() }()
	reports := bufio.NewScanner(stdout)
	awaitReport(reports)

	times, round := map[string][]time.Duration{}, 0
	takeTurns := func() {
		note := func(name string, took time.Duration) { times[name] = append(times[name], took) }
		note("race", bench.time(right, 0, "go", "test", "-race"))
		note("plain", bench.time(right, 0, "go", "test"))
		note("grade", bench.time(right, 0, grade))
		note("failing", bench.time(wrong[round*17%len(wrong)].Source, 1, grade))
		note("half", bench.time(half[round*17%len(half)].Source, 1, grade))
		start := time.Now()
		watched.edit(right)
		require.Contains(b, awaitReport(reports), "100/100")
		note("watch", time.Since(start))
		round++
	}
	takeTurns() // to warm the caches
	clear(times)
	for b.Loop() {
		takeTurns()
	}
	b.ReportMetric(0, "ns/op")
	for name := range times {
		b.ReportMetric(median(times[name]), name+"-ms")
	}
	b.ReportMetric(median(times["race"])/median(times["grade"]), "x-race")
	b.ReportMetric(median(times["plain"])/median(times["grade"]), "x-plain")
	b.ReportMetric(median(times["failing"])/median(times["grade"]), "failing/passing")
	b.ReportMetric(median(times["half"])/median(times["grade"]), "half/passing")
}

// BenchmarkClass grades 200 different answers. Each round also runs go test -race on 20, two at a time.
func BenchmarkClass(b *testing.B) {
	const size, sampled = 200, 20
	grade, answers, download := buildGrade(b), slices.Concat(corpus.Right(), corpus.Wrong()), tree{}
	for i := range size {
		download[fmt.Sprint(i, ".go")] = answers[i*len(answers)/size].Source
	}
	dir, benches := download.write(b), []workbench{newWorkbench(b), newWorkbench(b)}
	benches[0].time(answers[0].Source, 0, "go", "test", "-race")

	var ours, theirs []time.Duration
	for b.Loop() {
		start := time.Now()
		succeed(b, command(dir, grade, "class", ".", "--out", b.TempDir()))
		ours, start = append(ours, time.Since(start)/size), time.Now()
		var pair sync.WaitGroup
		for _, bench := range benches {
			pair.Go(func() {
				for range sampled / len(benches) {
					bench.time(answers[0].Source, 0, "go", "test", "-race")
				}
			})
		}
		pair.Wait()
		theirs = append(theirs, time.Since(start)/sampled)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "grade-ms/answer")
	b.ReportMetric(median(theirs), "race-ms/answer")
	b.ReportMetric(median(theirs)/median(ours), "x-race")
}
