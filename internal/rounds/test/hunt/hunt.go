// Package hunt judges a suite of tests by what it catches.
//
// First the suite is sifted (sift.go): whatever fails on a right implementation
// is left out, until the rest passes on all of them. Then that rest runs against
// each fault, several times (catch.go). Each run has a fresh process, and counts
// only if the same tests, in the same order, have passed on a right implementation.
package hunt

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/test/lineup"
	"example.com/retrykata/internal/rounds/test/suite"
)

// Limits are on CPU time and real waiting together. The model suite needs about a hundredth of each.
const (
	runLimit = 3 * time.Second // for one run on a right implementation
	budget   = 5 * time.Minute // for all runs
)

// mostHunts is how often the hunt starts again after a test has failed late on a right implementation.
const mostHunts = 4

// A Runner follows an order in a fresh process.
type Runner func(ctx context.Context, o order.Order, limit time.Duration) (play.SuiteRun, error)

// An Outcome is what a suite came to.
type Outcome struct {
	Unfair   []Unfair
	Catches  map[lineup.Member]Catch
	RealTime []string // fair tests that did not work on fake time
	Asserts  bool     // some fair test does; otherwise nothing is a catch
	Erratic  bool     // more and more tests kept failing by chance, so no catch counts
}

type hunt struct {
	suite  *suite.Suite
	runner Runner
	rights []lineup.Right

	fair     order.Order // what is left of the suite
	leftOut  []exclusion
	usual    time.Duration // the most that it costs on a right implementation
	standing sync.Map      // by a test's index, a function that says whether it stands alone
	spent    atomic.Int64  // a time.Duration
}

// Judge returns a *submission.Fault if the suite cannot be judged at all.
func Judge(
	ctx context.Context, s *suite.Suite, runner Runner, rights []lineup.Right, faults []lineup.Fault,
) (Outcome, error) {
	h := &hunt{suite: s, runner: runner, rights: rights}
	for i, test := range s.Tests {
		h.fair.Tests = append(h.fair.Tests, order.Test{Index: i, InBubble: !test.MakesBubble})
	}
	catches, settled, err := h.siftAndCatch(ctx, faults)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Catches: catches, Asserts: h.fairAsserts(), Erratic: !settled}
	for _, test := range h.fair.Tests {
		if own := s.Tests[test.Index]; !test.InBubble && !own.MakesBubble {
			outcome.RealTime = append(outcome.RealTime, own.Name)
		}
	}
	outcome.Unfair, err = h.explain(ctx)
	return outcome, err
}

func (h *hunt) siftAndCatch(
	ctx context.Context, faults []lineup.Fault,
) (catches map[lineup.Member]Catch, settled bool, err error) {
	var late []failure
	for range mostHunts {
		if err := h.sift(ctx, late); err != nil {
			return nil, false, err
		}
		if !h.fairAsserts() {
			return nil, true, nil
		}
		catches, late, err = h.catch(ctx, faults)
		if err != nil || len(late) == 0 {
			return catches, true, err
		}
	}
	return nil, false, nil
}

func (h *hunt) fairAsserts() bool {
	if h.suite.Main != nil && h.suite.Main.Asserts && !h.fair.IgnoreMain && len(h.fair.Tests) > 0 {
		return true
	}
	return slices.ContainsFunc(h.fair.Tests, func(test order.Test) bool { return h.suite.Tests[test.Index].Asserts })
}

func (h *hunt) run(
	ctx context.Context, o order.Order, member lineup.Member, limit time.Duration,
) (play.SuiteRun, error) {
	if time.Duration(h.spent.Load()) > budget {
		return play.SuiteRun{}, submission.Refuse("the tests took over %v in all, as they run about 200 times; "+
			"make them quicker, and run them on fake time", budget)
	}
	o.Member = int(member)
	run, err := h.runner(ctx, o, limit)
	h.spent.Add(int64(run.Cost))
	return run, err
}

// nameAt returns the name of the test at a place in an order.
func (h *hunt) nameAt(o order.Order, place int) string {
	switch {
	case place >= 0:
		return h.suite.Tests[o.Tests[place].Index].Name
	case h.suite.Main != nil:
		return h.suite.Main.Name
	}
	return "init"
}

// each calls job for every item, several at a time, and returns the results in order.
func each[In, Out any](ctx context.Context, items []In, job func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(2*runtime.GOMAXPROCS(0), 8)) // more than the cores, as some runs only wait
	for i, item := range items {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			results[i], err = job(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}
