package probe

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A stage is one scenario being played: a Policy and the runs that share it.
type stage struct {
	*player
	scenario.Scenario
	funcs   numbered
	policy  AnyPolicy
	wrapped lookup
	runs    []*run
	freezer *freezer // Policy.Clock, if it can stop

	retryOn, retryOnBefore []error

	current      atomic.Pointer[run] // nil while Wrap runs, and when runs overlap
	wrapping     atomic.Bool
	calledByWrap atomic.Bool
}

func newStage(p *player, s scenario.Scenario) *stage {
	st := &stage{player: p, Scenario: s, funcs: p.byTypes[s.Types]}
	st.policy = st.newPolicy(s.Policy)
	for i, script := range s.Runs {
		st.runs = append(st.runs, newRun(st, script, i))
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
		st.current.Store(r)
		if !st.work(r.perform) {
			st.runs = st.runs[:i+1]
			return
		}
		if r.Freeze.Call > 0 {
			time.Sleep(2 * scenario.FreezeLength) // the clock may stop after the run is over, and must go again before the next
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
	r := newRun(st, scenario.Run{}, 0)
	st.work(func() { r.guard(func() { st.wrapped = st.funcs.wrap(st.policy, st.lookup) }) })
	if r.snapshot().Ending != scenario.Returned {
		st.runs = []*run{r}
		return false
	}
	return true
}

// lookup is the function given to Wrap.
func (st *stage) lookup(ctx context.Context, argument int) (int, error) {
	if st.duringWrap() {
		return 0, nil
	}
	return st.caller(ctx, argument).call(ctx, argument)
}

// caller tells whose call this is. When runs overlap, only the context or the argument can.
func (st *stage) caller(ctx context.Context, argument int) *run {
	if r := st.current.Load(); r != nil {
		return r
	}
	if r, ok := ctx.Value(runKey{}).(*run); ok && r.stage == st {
		return r
	}
	return st.runs[min(max(argument-1, 0), len(st.runs)-1)]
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
		st.note(scenario.WrapCalled, 0, 0)
	}
	return during
}

func (st *stage) trace() scenario.Trace {
	trace := scenario.Trace{
		CalledByWrap:   st.calledByWrap.Load(),
		RetryOnChanged: !slices.EqualFunc(st.retryOn, st.retryOnBefore, identical[error]),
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

// identical is == that does not panic on a slice.
func identical[T any](a, b T) bool {
	if va, vb := reflect.ValueOf(a), reflect.ValueOf(b); va.Kind() == reflect.Slice && vb.Kind() == reflect.Slice {
		return va.Pointer() == vb.Pointer()
	}
	return any(a) == any(b)
}
