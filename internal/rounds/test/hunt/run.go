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
)

// How often a run that failed on a late machine is repeated, at most.
const (
	triesOnRealTime = 8
	triesOnFakeTime = 2 // load can reach such a test only through a guard around its bubbles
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
	if time.Duration(h.spent.Load()) > budget {
		return play.SuiteRun{}, submission.Refuse("the tests took over %v in all, as they run about 200 times; "+
			"make them quicker, and run them on fake time", budget)
	}
	o.Member = int(member)
	turns.RLock()
	run, err := h.runner(ctx, o, limit)
	turns.RUnlock()

	// On a fault a failure is to be expected. It stands if the same load has never failed a test on right code.
	isRight := slices.ContainsFunc(h.rights, func(right lineup.Right) bool { return right.Member == member })
	if err == nil && run.Late && (isRight || h.feelsLoad.Load()) {
		run, err = h.repeatQuietly(ctx, o, limit, run)
	}
	h.spent.Add(int64(run.Cost))
	return run, err
}

// repeatQuietly repeats a run until it passes, or fails with the machine on time.
func (h *hunt) repeatQuietly(
	ctx context.Context, o order.Order, limit time.Duration, run play.SuiteRun,
) (play.SuiteRun, error) {
	turns.Lock()
	defer turns.Unlock()
	for try := 0; run.Late; try++ {
		switch {
		case run.OnRealTime && try >= triesOnRealTime:
			return play.SuiteRun{}, fmt.Errorf("%w: it was late in each of %d runs that failed, the last in %s\n"+
				"grade again when it is quieter, or move that test into synctest.Test",
				errBusy, try+1, h.nameAt(o, run.Test))
		case !run.OnRealTime && try >= triesOnFakeTime:
			return run, nil
		}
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
