package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/test/lineup"
)

const (
	mostExplained = 40 // the others are only named
	triesToBeSure = 4  // that a failure is not chance
)

const failsEverywhere = "it fails on every right implementation: it expects something that the rules do not say"

// An Unfair is a test or subtest that was left out.
type Unfair struct {
	Name   string
	Why    string
	At     submission.Problem // its function
	Output string
}

// explain words each exclusion. It runs tests again to find the cause, which changes no mark.
func (h *hunt) explain(ctx context.Context) ([]Unfair, error) {
	slices.SortStableFunc(h.leftOut, func(a, b exclusion) int { return cmp.Compare(a.test.Index, b.test.Index) })
	places := make([]int, len(h.leftOut))
	for i := range places {
		places[i] = i
	}
	lists, err := each(ctx, places, func(ctx context.Context, place int) ([]Unfair, error) {
		return h.explainOne(ctx, h.leftOut[place], place < mostExplained)
	})
	return slices.Concat(lists...), err
}

func (h *hunt) explainOne(ctx context.Context, e exclusion, inFull bool) ([]Unfair, error) {
	if e.Test == play.AfterTests {
		why := fmt.Sprintf("after the tests, it %s on %s", e.Ending, describe(e.right.Freedom))
		return []Unfair{{Name: h.suite.Main.Name, Why: why, At: h.suite.Main.At, Output: e.Output}}, nil
	}
	test := h.suite.Tests[e.test.Index]
	names := e.subtests
	if names == nil {
		names = []string{test.Name}
	}
	reruns := &reruns{hunt: h, exclusion: e, done: map[lineup.Member][]play.SuiteRun{}}
	var list []Unfair
	for _, name := range names {
		unfair := Unfair{Name: name, At: test.At, Why: fmt.Sprintf("it %s on a right implementation", e.Ending)}
		if len(e.Subtests) == 0 || name == e.Subtests[0] {
			unfair.Output = e.Output
		}
		switch {
		case e.Ending == play.Slept:
			unfair.Why += fmt.Sprintf(": a run of the whole suite may take %v, so wait inside synctest.Test", runLimit)
		case e.Ending == play.Spun:
			unfair.Why += fmt.Sprintf(": a run of the whole suite may take %v, with the race detector on", runLimit)
		case inFull && !e.Ending.IsLimit():
			why := reruns.why(ctx, name)
			if reruns.err == nil {
				unfair.Why = why
			}
		}
		list = append(list, unfair)
	}
	if errors.Is(reruns.err, errBusy) {
		return list, nil // the marks are sure, and only the cause is unknown
	}
	return list, reruns.err
}

func describe(freedom string) string {
	if freedom == "" {
		return "a right implementation"
	}
	return "a right implementation that " + freedom
}

// reruns are runs of one unfair test by itself. Its subtests share them.
type reruns struct {
	*hunt
	exclusion
	done map[lineup.Member][]play.SuiteRun
	err  error // the first
}

// why finds the freedom in which the implementations that a test fails on differ from one that it passes on.
func (r *reruns) why(ctx context.Context, name string) string {
	chance := fmt.Sprintf("it %s on a right implementation, but not always: "+
		"it depends on chance, on real time or on another test", r.Ending)
	if r.failures(ctx, r.right, name, triesToBeSure) < triesToBeSure {
		return chance
	}
	onReference := r.failures(ctx, r.rights[0], name, triesToBeSure)
	if onReference == 0 {
		return fmt.Sprintf("it %s on %s", r.Ending, describe(r.right.Freedom))
	}
	if onReference < triesToBeSure {
		return chance
	}
	for _, right := range r.rights[1:] {
		if r.failures(ctx, right, name, 1) == 1 {
			continue
		}
		if r.failures(ctx, right, name, triesToBeSure) > 0 {
			return chance
		}
		return fmt.Sprintf("it %s on %s", r.Ending, describe(cmp.Or(right.Instead, "is not one that "+right.Freedom)))
	}
	if r.Ending == play.Failed {
		return failsEverywhere
	}
	return fmt.Sprintf("it %s on every right implementation", r.Ending)
}

// failures counts the runs, of so many, in which a test or subtest fails.
func (r *reruns) failures(ctx context.Context, right lineup.Right, name string, tries int) (count int) {
	for try := 0; try < tries && r.err == nil; try++ {
		if try == len(r.done[right.Member]) {
			run, err := r.run(ctx, alone(r.test), right.Member, runLimit)
			r.err = err
			r.done[right.Member] = append(r.done[right.Member], run)
		}
		run := r.done[right.Member][try]
		if run.Ending != play.Passed && (r.subtests == nil || slices.Contains(run.Subtests, name)) {
			count++
		}
	}
	return count
}
