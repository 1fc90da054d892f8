package probe

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A stage is one scenario being played: a Policy and the runs that share it.
type stage struct {
	*player
	scenario.Scenario
	policy  anyPolicy
	wrapped Lookup
	runs    []*run
	freezer *freezer // Policy.Clock, if a run freezes it

	retryOn, retryOnBefore []error

	current      atomic.Pointer[run] // nil while Wrap runs, and when runs overlap
	wrapping     atomic.Bool
	calledByWrap atomic.Bool
}

func newStage(p *player, s scenario.Scenario) *stage {
	st := &stage{player: p, Scenario: s}
	values := settings{
		Attempts: s.Policy.Attempts, Delay: s.Policy.Delay, Multiplier: s.Policy.Multiplier,
		MaxDelay: s.Policy.MaxDelay, Jitter: s.Policy.Jitter,
	}
	if len(s.Policy.RetryOn) > 0 || s.Policy.EmptyRetryOn {
		// The spare capacity shows an append that writes into the caller's array.
		st.retryOn = make([]error, len(s.Policy.RetryOn)+2)
		for i, err := range s.Policy.RetryOn {
			st.retryOn[i] = err.Build()
		}
		st.retryOnBefore = slices.Clone(st.retryOn)
		values.RetryOn = st.retryOn[:len(s.Policy.RetryOn)]
	}
	if s.Policy.RetryIf != scenario.NoPredicate {
		values.RetryIf = st.retryIf
	}
	if s.Policy.OnRetry {
		values.OnRetry = st.onRetry
	}
	if !s.Policy.NilClock {
		values.Clock = newClock(st)
	}
	st.policy = p.newPolicy(values)
	for i, script := range s.Runs {
		st.runs = append(st.runs, newRun(st, script, argumentPrefix+strconv.Itoa(i)))
	}
	return st
}

// perform plays the runs and returns when they, and their calls, are over.
func (st *stage) perform() {
	if st.Wrapped && !st.wrap() {
		return
	}
	if st.Concurrent {
		st.atOnce()
	} else {
		st.inTurn()
	}
	st.bubbles.Wait()
	for _, r := range st.runs {
		r.awaitCall()
	}
}

func (st *stage) inTurn() {
	for i, r := range st.runs {
		if before := st.current.Swap(r); before != nil {
			r.inherited = before.result
		}
		if !st.work(r.perform) {
			st.runs = st.runs[:i+1]
			return
		}
	}
}

func (st *stage) atOnce() {
	done := make(chan struct{}, len(st.runs))
	for _, r := range st.runs {
		go func() {
			defer func() { done <- struct{}{} }()
			r.perform()
		}()
	}
	for range st.runs {
		if !st.await(done) {
			return
		}
	}
}

// wrap calls Wrap. If that does not return, its fate is that of the first run.
func (st *stage) wrap() bool {
	st.wrapping.Store(true)
	defer st.wrapping.Store(false)
	r := &run{stage: st, start: time.Now()}
	st.work(func() { r.guard(func() { st.wrapped = st.subject.wrap(st.policy, st.lookup) }) })
	if r.snapshot().Ending != scenario.Returned {
		st.runs = []*run{r}
		return false
	}
	return true
}

const argumentPrefix = "key-"

// lookup is the function given to Wrap. When runs overlap, only the argument
// tells whose call it is.
func (st *stage) lookup(ctx context.Context, argument string) (int, error) {
	if st.duringWrap() {
		return 0, nil
	}
	r := st.current.Load()
	if r == nil {
		i, _ := strconv.Atoi(strings.TrimPrefix(argument, argumentPrefix))
		r = st.runs[min(max(i, 0), len(st.runs)-1)]
	}
	return r.call(ctx, argument)
}

func (st *stage) retryIf(err error) bool {
	if r := st.current.Load(); !st.duringWrap() && r != nil {
		r.asked(err)
	}
	return st.Policy.RetryIf.Accepts(err)
}

func (st *stage) onRetry(attempt int, err error, pause time.Duration) {
	if r := st.current.Load(); !st.duringWrap() && r != nil {
		r.hooked(attempt, err, pause)
	}
}

// duringWrap notes a callback that comes from Wrap itself.
func (st *stage) duringWrap() bool {
	during := st.wrapping.Load()
	if during {
		st.calledByWrap.Store(true)
	}
	return during
}

func (st *stage) trace() scenario.Trace {
	trace := scenario.Trace{
		CalledByWrap:   st.calledByWrap.Load(),
		RetryOnChanged: !slices.EqualFunc(st.retryOn, st.retryOnBefore, identical),
	}
	for _, r := range st.runs {
		trace.Records = append(trace.Records, r.snapshot())
	}
	return trace
}

// release ends every context, which frees most of what a submission leaves waiting.
func (st *stage) release() {
	for _, r := range st.runs {
		r.release()
	}
}

// identical is == that does not panic on an uncomparable error.
func identical(a, b error) bool {
	if va, vb := reflect.ValueOf(a), reflect.ValueOf(b); va.Kind() == reflect.Slice && vb.Kind() == reflect.Slice {
		return va.Pointer() == vb.Pointer()
	}
	return a == b //nolint:errorlint // identity is the question
}
