package probe

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

// spare is how many calls and callbacks past Attempts are recorded.
const spare = 8

func (r *run) limit() int { return max(r.stage.Policy.Attempts, 3) + spare }

// call is fn.
func (r *run) call(ctx context.Context, argument string) (int, error) {
	n := r.enter(ctx, argument)
	step := r.Step(n)
	sawDone := r.work(ctx, n, step.Takes)
	err := step.Err.Build()
	if step.Nested && errors.Is(r.inherited, err) {
		err = r.inherited
	}

	var thrown any
	if step.Panic {
		if thrown = err; err == nil {
			thrown = "boom"
		}
	}
	r.leave(n, sawDone, err, thrown)
	if r.stage.Concurrent {
		runtime.Gosched() // interleave the callers, so that their races show
	}
	if thrown != nil {
		panic(thrown)
	}
	return r.ValueOf(n), err
}

func (r *run) enter(ctx context.Context, argument string) (n int) {
	call := scenario.Call{
		End: scenario.Never, SawDone: scenario.Never,
		OwnArgument: argument == r.argument,
		OwnValue:    r.Context.Background || ctx.Value(valueKey{}) == r.argument,
	}
	deadline, hasDeadline := ctx.Deadline()

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.record.Calls) >= r.limit() {
		r.record.Ending, r.record.End = scenario.Runaway, r.now()
		runtime.Goexit() // unlike a panic, this cannot be swallowed
	}
	r.stage.progress.Add(1)
	if hasDeadline {
		call.Deadline = deadline.Sub(r.start)
	}
	call.Start = r.now()
	call.AfterDone = r.record.Cancelled != scenario.Never || r.Context.Deadline != 0 && call.Start >= r.Context.Deadline
	if n := len(r.record.Calls); n == 32 { // a long run, so grow once
		r.record.Calls, r.errs = slices.Grow(r.record.Calls, r.limit()-n), slices.Grow(r.errs, r.limit()-n)
	}
	r.record.Calls = append(r.record.Calls, call)
	return len(r.record.Calls)
}

// work lets the call take its time, and returns when it saw its context end.
func (r *run) work(ctx context.Context, n int, takes time.Duration) time.Duration {
	end := r.now() + takes
	if r.Context.Cancel == scenario.InCall && r.Context.At.Call == n {
		time.Sleep(r.Context.At.After)
		r.cancelIf(scenario.InCall, n)
	}
	if takes > 0 && (r.Context.Cancel != scenario.NoCancel || r.Context.Deadline != 0) {
		select {
		case <-ctx.Done():
			defer time.Sleep(end - r.now())
			return r.now()
		case <-time.After(end - r.now()):
		}
	} else {
		time.Sleep(takes)
	}
	if ctx.Err() == nil {
		return scenario.Never
	}
	return r.now()
}

func (r *run) leave(n int, sawDone time.Duration, err error, thrown any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.record.Calls[n-1].End, r.record.Calls[n-1].SawDone = r.now(), sawDone
	r.errs, r.thrown = append(r.errs, err), thrown
	if at := r.Context.At; r.Context.Cancel == scenario.InPause && at.Call == n {
		r.cleanup = append(r.cleanup, time.AfterFunc(at.After, func() { r.cancelIf(scenario.InPause, n) }).Stop)
	}
	if r.Freeze.Call == n {
		r.cleanup = append(r.cleanup, time.AfterFunc(r.Freeze.After, r.freeze).Stop)
	}
}

// asked is RetryIf.
func (r *run) asked(err error) {
	seen, calls := r.identify(err)
	r.mu.Lock()
	if len(r.record.Asked) < r.limit() {
		r.record.Asked = append(r.record.Asked, seen)
	}
	r.mu.Unlock()
	r.cancelIf(scenario.InRetryIf, calls)
}

// hooked is OnRetry.
func (r *run) hooked(attempt int, err error, pause time.Duration) {
	seen, calls := r.identify(err)
	r.mu.Lock()
	if len(r.record.Hooks) < r.limit() {
		r.record.Hooks = append(r.record.Hooks, scenario.Hook{At: r.now(), Attempt: attempt, Err: seen, Pause: pause})
	}
	r.mu.Unlock()
	r.cancelIf(scenario.InOnRetry, calls)
}

func (r *run) identify(err error) (seen scenario.Seen, calls int) {
	r.mu.Lock()
	errs := r.errs
	r.mu.Unlock()
	for i, returned := range slices.Backward(errs) {
		if err != nil && identical(returned, err) {
			return scenario.Seen{Call: i + 1}, len(errs)
		}
	}
	return scenario.Seen{Text: clip(fmt.Sprint(err), maxText)}, len(errs)
}
