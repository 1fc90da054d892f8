package probe

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A run plays one call of Do and records it. Each run has its own lock, since
// a shared one would order the callers and hide their races.
type run struct {
	scenario.Run
	stage     *stage
	inherited error // what the run before returned
	argument  string

	mu      sync.Mutex
	start   time.Time
	ctx     context.Context
	cancel  context.CancelCauseFunc
	cleanup []func() bool
	errs    []error // what each finished call returned
	result  error   // what Do returned
	thrown  any     // what fn panicked with
	record  scenario.Record
}

type valueKey struct{}

var errCause = errors.New("custom cause")

func newRun(st *stage, script scenario.Run, argument string) *run {
	return &run{
		Run: script, stage: st, argument: argument, start: time.Now(),
		record: scenario.Record{Cancelled: scenario.Never, Frozen: scenario.Never},
	}
}

func (r *run) now() time.Duration { return time.Since(r.start) }

func (r *run) perform() {
	time.Sleep(r.After)
	ctx := r.begin()
	r.cancelIf(scenario.BeforeDo, 0)
	r.guard(func() {
		if r.stage.Wrapped {
			r.returned(r.stage.wrapped(ctx, r.argument))
			return
		}
		r.returned(r.stage.subject.do(ctx, r.stage.policy, func(ctx context.Context) (int, error) {
			return r.call(ctx, r.argument)
		}))
	})
}

func (r *run) begin() context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start, r.ctx = time.Now(), context.Background()
	if r.Context.Background {
		return r.ctx
	}
	r.ctx, r.cancel = context.WithCancelCause(context.WithValue(r.ctx, valueKey{}, r.argument))
	if r.Context.Deadline != 0 {
		var stop context.CancelFunc
		r.ctx, stop = context.WithTimeoutCause(r.ctx, r.Context.Deadline, r.cause())
		r.cleanup = append(r.cleanup, func() bool { stop(); return true })
	}
	return r.ctx
}

func (r *run) cause() error {
	if r.Context.Cause {
		return errCause
	}
	return nil
}

// guard runs the submission's code and records how it ended.
func (r *run) guard(submission func()) {
	ending := scenario.Exited
	defer func() {
		value := recover()
		var text, stack string
		if ending != scenario.Returned {
			text, stack = clip(fmt.Sprint(value), maxText), stacksUpTo(maxStack/4, false)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		switch {
		case r.record.Ending == scenario.Runaway:
			return
		case value != nil && value == r.thrown:
			ending = scenario.Passed
		case value != nil:
			ending = scenario.Panicked
		}
		r.record.Ending, r.record.End, r.record.Panic, r.record.Stack = ending, r.now(), text, stack
	}()
	submission()
	ending = scenario.Returned
}

func (r *run) returned(value int, err error) {
	r.mu.Lock()
	calls, last := len(r.errs), error(nil)
	if calls > 0 {
		last = r.errs[calls-1]
	}
	r.mu.Unlock()

	var want, got *scenario.Failure
	result := scenario.Result{
		Nil:              err == nil,
		IsLast:           last != nil && errors.Is(err, last),
		AsLast:           !errors.As(last, &want) || errors.As(err, &got) && got == want,
		Canceled:         errors.Is(err, context.Canceled),
		DeadlineExceeded: errors.Is(err, context.DeadlineExceeded),
	}
	if calls < 100 { // the text of a long chain of joined errors takes quadratic time
		result.Text = clip(fmt.Sprint(err), maxText)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.record.Value, r.record.Err, r.result = value, result, err
}

// awaitCall lets a call that Do has walked away from run to its end.
func (r *run) awaitCall() {
	if n, call := r.lastCall(); n > 0 && call.End == scenario.Never {
		time.Sleep(call.Start + r.Step(n).Takes - r.now())
	}
}

func (r *run) lastCall() (n int, call scenario.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n = len(r.record.Calls); n > 0 {
		call = r.record.Calls[n-1]
	}
	return n, call
}

func (r *run) snapshot() scenario.Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record
}

// cancelIf cancels the context if this is the scenario's moment for it.
func (r *run) cancelIf(trigger scenario.Trigger, call int) {
	if r.Context.Cancel != trigger || r.Context.At.Call != call {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cancel != nil && r.ctx.Err() == nil {
		r.record.Cancelled = r.now()
		r.cancel(r.cause())
	}
}

func (r *run) release() {
	r.mu.Lock()
	cleanup, cancel := r.cleanup, r.cancel
	r.mu.Unlock()
	for _, stop := range cleanup {
		stop()
	}
	if cancel != nil {
		cancel(nil)
	}
}
