package probe

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A trial is one scenario being played: a Policy and the runs that share it.
type trial struct {
	*prober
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

func newTrial(p *prober, s scenario.Scenario) *trial {
	t := &trial{prober: p, Scenario: s, funcs: p.byTypes[s.Types]}
	t.policy = t.newPolicy(s.Policy)
	for i, script := range s.Runs {
		t.runs = append(t.runs, newRun(t, script, i))
	}
	return t
}

// perform plays the runs and returns when they, and their calls, are over.
func (t *trial) perform() {
	if t.Wrapped && !t.wrap() {
		return
	}
	if t.Concurrent {
		t.atOnce()
	} else {
		t.inTurn()
	}
	t.bubbles.Wait()
	for _, r := range t.runs {
		r.awaitCall()
	}
}

func (t *trial) inTurn() {
	for i, r := range t.runs {
		t.current.Store(r)
		if !t.work(r.perform) {
			t.runs = t.runs[:i+1]
			return
		}
		if t.Wrapped {
			t.bubbles.Wait() // or a call that Do has just started, and left, could be taken for the next run's
		}
		if r.Freeze.Call > 0 {
			// The clock may stop after the run is over, and must go again before the next.
			time.Sleep(2 * scenario.FreezeLength)
		}
	}
}

func (t *trial) atOnce() {
	done := make(chan struct{}, len(t.runs))
	for _, r := range t.runs {
		go func() {
			defer func() { done <- struct{}{} }()
			r.perform()
		}()
	}
	for range t.runs {
		if !t.await(done) {
			return
		}
	}
}

// wrap calls Wrap. If that does not return, its fate is that of the first run.
func (t *trial) wrap() bool {
	t.wrapping.Store(true)
	defer t.wrapping.Store(false)
	r := newRun(t, scenario.Run{}, 0)
	t.work(func() { r.guard(func() { t.wrapped = t.funcs.wrap(t.policy, t.lookup) }) })
	if r.snapshot().Ending != scenario.Returned {
		t.runs = []*run{r}
		return false
	}
	return true
}

// lookup is the function given to Wrap.
func (t *trial) lookup(ctx context.Context, argument int) (int, error) {
	if t.duringWrap() {
		return 0, nil
	}
	return t.caller(ctx, argument).call(ctx, argument)
}

// caller tells whose call this is. When runs overlap, only the context or the argument can.
func (t *trial) caller(ctx context.Context, argument int) *run {
	if r := t.current.Load(); r != nil {
		return r
	}
	if r, ok := ctx.Value(runKey{}).(*run); ok && r.trial == t {
		return r
	}
	return t.runs[min(max(argument-1, 0), len(t.runs)-1)]
}

func (t *trial) retryIf(err error) bool {
	r := t.current.Load()
	if !t.duringWrap() && r != nil {
		r.asked(err)
	}
	return t.Policy.RetryIf.Accepts(err)
}

func (t *trial) onRetry(attempt int, err error, pause time.Duration) {
	r := t.current.Load()
	if !t.duringWrap() && r != nil {
		r.hooked(attempt, err, pause)
	}
}

// duringWrap notes a callback that comes from Wrap itself.
func (t *trial) duringWrap() bool {
	during := t.wrapping.Load()
	if during {
		t.calledByWrap.Store(true)
		t.note(scenario.WrapCalled, 0, 0)
	}
	return during
}

func (t *trial) trace() scenario.Trace {
	trace := scenario.Trace{
		CalledByWrap:   t.calledByWrap.Load(),
		RetryOnChanged: !slices.EqualFunc(t.retryOn, t.retryOnBefore, identical[error]),
	}
	for _, r := range t.runs {
		trace.Records = append(trace.Records, r.snapshot())
	}
	return trace
}

// release ends every context, which frees most of what a submission leaves waiting.
func (t *trial) release() {
	for _, r := range t.runs {
		r.release()
	}
}

// identical is == that does not panic on a slice.
func identical[T any](a, b T) bool {
	left := reflect.ValueOf(a)
	right := reflect.ValueOf(b)
	if left.Kind() == reflect.Slice && right.Kind() == reflect.Slice {
		return left.Pointer() == right.Pointer()
	}
	return any(a) == any(b)
}
