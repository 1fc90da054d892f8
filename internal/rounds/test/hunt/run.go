package hunt

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/test/lineup"
)

// Limits are on CPU time and real waiting together. The model suite needs about a hundredth of each.
const (
	runLimit = 3 * time.Second // for one run on a right implementation
	budget   = 5 * time.Minute // for all runs

	secondChanceBudget = time.Minute // of that, for tests that failed on fake time and may pass in real time
)

// How often a run that failed on a late machine is repeated, at most.
const (
	manyTries = 8
	fewTries  = 2 // for a test that has failed on fake time, which load can hardly touch
)

var errBusy = errors.New("this machine is too busy to mark a test that runs in real time")

// turns keeps the grader's own runs out of the way of one that is repeated. All suites of a class share it.
var turns sync.RWMutex

// A Runner follows an order in a fresh process.
type Runner func(ctx context.Context, o order.Order, limit time.Duration) (play.SuiteRun, error)

// run follows an order, and keeps the machine's load out of how it ends.
func (h *hunt) run(
	ctx context.Context, o order.Order, member lineup.Member, limit time.Duration,
) (play.SuiteRun, error) {
	o.Member = int(member)
	run, err := h.runOnce(ctx, o, limit)
	if err != nil || !run.Late {
		return run, err
	}
	isRight := slices.ContainsFunc(h.rights, func(right lineup.Right) bool { return right.Member == member })
	if !isRight && !h.feelsLoad.Load() {
		return run, nil // the same load has never failed a test on right code
	}

	tries := fewTries
	if run.OnRealTime {
		tries = manyTries
	}
	run, err = h.repeatQuietly(ctx, o, limit, run, tries)
	if err == nil && run.Late && run.OnRealTime {
		err = fmt.Errorf("%w: it was late whenever %s failed\n"+
			"grade again when it is quieter, or move that test into synctest.Test", errBusy, h.nameAt(o, run.Test))
	}
	return run, err
}

func (h *hunt) runOnce(ctx context.Context, o order.Order, limit time.Duration) (play.SuiteRun, error) {
	if time.Duration(h.spent.Load()) > budget {
		return play.SuiteRun{}, submission.Refuse("the tests took over %v in all, as they run about 200 times; "+
			"make them quicker, and run them on fake time", budget)
	}
	turns.RLock()
	defer turns.RUnlock()
	run, err := h.runner(ctx, o, limit)
	h.spent.Add(int64(run.Cost))
	return run, err
}

// repeatQuietly repeats a run, with no other beside it, until it passes or fails with the machine on time.
// The repeats are the machine's doing, so the budget does not count them.
func (h *hunt) repeatQuietly(
	ctx context.Context, o order.Order, limit time.Duration, run play.SuiteRun, tries int,
) (play.SuiteRun, error) {
	turns.Lock()
	defer turns.Unlock()
	for ; run.Late && tries > 0; tries-- {
		again, err := h.runner(ctx, o, limit)
		if err != nil {
			return play.SuiteRun{}, err
		}
		if again.Ending != run.Ending || again.Test != run.Test || !slices.Equal(again.Subtests, run.Subtests) {
			h.feelsLoad.Store(true)
		}
		run = again
	}
	return run, nil
}

// alone is the order for one test with no other.
func alone(test order.Test) order.Order {
	return order.Order{Tests: []order.Test{test}, IgnoreMain: true}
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
