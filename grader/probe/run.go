package probe

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A run plays one call of Do and records it. Each run has its own lock, since
// a shared one would order the callers and hide their races.
type run struct {
	scenario.Run
	trial    *trial
	index    int
	argument int // its number; 0 is the zero value

	// An answer that drops its context can get a call credited to another run, even one
	// that is only now beginning. That must not look like a race of the answer's.
	start unseen // in Unix nanoseconds

	mu         lock
	secondhand map[scenario.Err]error // what another Do made of each error
	ctx        context.Context
	cancel     context.CancelCauseFunc
	cleanup    []func() bool
	errs       []error // what each finished call returned
	looks      int     // calls of Done since the call that Context.At names
	thrown     any     // what fn panicked with
	record     scenario.Record
}

// runKey finds the run in its context.
type runKey struct{}

var errCause = errors.New("custom cause")

func newRun(t *trial, script scenario.Run, index int) *run {
	argument := [...]int{scenario.OwnArgument: index + 1, scenario.SharedArgument: 1, scenario.ZeroArgument: 0}
	r := &run{
		Run: script, trial: t, index: index, argument: argument[script.Argument],
		record: scenario.Record{Cancelled: scenario.Never, Frozen: scenario.Never},
	}
	r.start.set(time.Now().UnixNano())
	return r
}

func (r *run) now() time.Duration { return since(&r.start) }

func (r *run) perform() {
	for _, step := range r.Script {
		if step.Secondhand {
			r.prepareSecondhand(step.Err)
		}
	}
	time.Sleep(r.After)
	if r.Inside {
		r.trial.inAnotherDo(r.performIn)
	} else {
		r.performIn(context.Background())
	}
}

func (r *run) prepareSecondhand(described scenario.Err) {
	made := r.trial.giveUpOn(described.Build())
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.secondhand == nil {
		r.secondhand = map[scenario.Err]error{}
	}
	r.secondhand[described] = made
}

func (r *run) performIn(parent context.Context) {
	ctx := r.begin(parent)
	r.note(scenario.RunBegan, 0)
	defer r.note(scenario.RunEnded, 0)
	r.cancelIf(scenario.BeforeDo, 0)
	r.guard(func() {
		if r.trial.Wrapped {
			r.returned(r.trial.wrapped(ctx, r.argument))
			return
		}
		r.returned(r.trial.funcs.do(ctx, r.trial.policy, func(ctx context.Context) (int, error) {
			return r.call(ctx, r.argument)
		}))
	})
}

// begin starts the run's time, and returns its context.
func (r *run) begin(parent context.Context) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start.set(time.Now().UnixNano())
	if r.Context.Background {
		return parent
	}
	r.ctx, r.cancel = context.WithCancelCause(context.WithValue(parent, runKey{}, r))
	if r.Context.Deadline != 0 {
		var stop context.CancelFunc
		r.ctx, stop = context.WithTimeoutCause(r.ctx, r.Context.Deadline, r.cause())
		r.cleanup = append(r.cleanup, func() bool { stop(); return true })
	}
	if r.Context.Cancel == scenario.InDone || r.Context.Cancel == scenario.InSecondDone {
		return slowContext{r.ctx, r, currentGoroutine()}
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
			text = clip(fmt.Sprint(value), maxText)
			stack = stacksUpTo(maxStack/4, false)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		switch {
		case r.record.Ending == scenario.Runaway:
			return
		case value != nil && identical(value, r.thrown):
			ending = scenario.Passed
		case value != nil:
			ending = scenario.Panicked
		}
		r.record.Ending = ending
		r.record.End = r.now()
		r.record.Panic = text
		r.record.Stack = stack
	}()
	submission()
	ending = scenario.Returned
}

func (r *run) returned(value int, err error) {
	var last error
	r.mu.Lock()
	calls := len(r.errs)
	if calls > 0 {
		last = r.errs[calls-1]
	}
	r.mu.Unlock()

	var want, got *scenario.Failure
	result := scenario.Result{
		Nil:              err == nil,
		IsLast:           last != nil && holds(err, last),
		AsLast:           !errors.As(last, &want) || errors.As(err, &got) && got == want,
		Canceled:         errors.Is(err, context.Canceled),
		DeadlineExceeded: errors.Is(err, context.DeadlineExceeded),
	}
	if calls < 100 { // the text of a long chain of joined errors takes quadratic time
		result.Text = clip(fmt.Sprint(err), maxText)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.record.Value = value
	r.record.Err = result
}

// holds is errors.Is. That can never find an uncomparable error with no Is method, so there its type will do.
func holds(err, target error) bool {
	if errors.Is(target, target) { //nolint:gocritic // whether it can be found at all
		return errors.Is(err, target)
	}
	return errors.As(err, reflect.New(reflect.TypeOf(target)).Interface())
}

// awaitCall lets a call that Do has walked away from run to its end.
func (r *run) awaitCall() {
	n, call := r.lastCall()
	if n > 0 && call.End == scenario.Never {
		time.Sleep(call.Start + r.Step(n).Takes - r.now())
	}
}

func (r *run) lastCall() (n int, call scenario.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n = len(r.record.Calls)
	if n > 0 {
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
		r.note(scenario.ContextCancelled, 0)
		r.cancel(r.cause())
	}
}

func (r *run) release() {
	r.mu.Lock()
	cleanup := r.cleanup
	cancel := r.cancel
	r.mu.Unlock()
	for _, stop := range cleanup {
		stop()
	}
	if cancel != nil {
		cancel(nil)
	}
}
