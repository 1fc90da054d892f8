package probe

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

// spare is how many calls and callbacks past Attempts are recorded.
const spare = 8

func (r *run) limit() int { return max(r.trial.Policy.Attempts, 3) + spare }

// call is fn. Its argument and its result are numbered, whatever their types.
func (r *run) call(ctx context.Context, argument int) (int, error) {
	n := r.enter(ctx, argument)
	r.note(scenario.CallBegan, n)
	step := r.Step(n)
	err := step.Err.Build()
	if step.Secondhand {
		r.mu.Lock()
		err = r.secondhand[step.Err]
		r.mu.Unlock()
	}
	sawDone := r.work(ctx, n, step.Takes)
	thrown := panicValue(step.Panic)
	r.leave(n, sawDone, err, thrown)
	if r.trial.Concurrent {
		runtime.Gosched() // interleave the callers, so that their races show
	}
	r.note(scenario.CallEnded, n)
	if thrown != nil {
		panic(thrown)
	}
	return r.ValueOf(n), err
}

func panicValue(kind scenario.Panic) (value any) {
	switch kind {
	case scenario.PanicString:
		return "boom"
	case scenario.PanicError:
		return scenario.Err{Sentinel: scenario.ErrConn}.Build()
	case scenario.PanicSlice:
		return []string{"boom"}
	case scenario.PanicRuntimeError:
		defer func() { value = recover() }()
		var none []int
		return none[kind]
	}
	return nil
}

func (r *run) enter(ctx context.Context, argument int) (n int) {
	call := scenario.Call{
		End:         scenario.Never,
		SawDone:     scenario.Never,
		OwnArgument: argument == r.argument,
		OwnValue:    r.Context.Background || ctx.Value(runKey{}) == r,
	}
	deadline, hasDeadline := ctx.Deadline()

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.record.Calls) >= r.limit() {
		r.record.Ending = scenario.Runaway
		r.record.End = r.now()
		runtime.Goexit() // unlike a panic, this cannot be swallowed
	}
	r.trial.noteCall()
	if hasDeadline {
		call.Deadline = deadline.Sub(time.Unix(0, r.start.get()))
	}
	call.Start = r.now()
	call.AfterDone = r.expiredAt(call.Start) || r.record.Cancelled != scenario.Never
	r.makeRoom()
	r.record.Calls = append(r.record.Calls, call)
	return len(r.record.Calls)
}

// expiredAt reports whether the deadline has passed. On its very instant
// the context may not have ended yet, and then no answer could know.
func (r *run) expiredAt(now time.Duration) bool {
	switch {
	case r.Context.Deadline == 0 || now < r.Context.Deadline:
		return false
	case now == r.Context.Deadline && r.ctx != nil:
		return r.ctx.Err() != nil
	}
	return true
}

// makeRoom grows the record twice at most: under the race detector, each fresh piece of memory is dear.
func (r *run) makeRoom() {
	const short = 5
	made := len(r.record.Calls)
	if made < cap(r.record.Calls) {
		return
	}
	more := r.limit() - made
	if made == 0 {
		more = min(max(r.trial.Policy.Attempts, 1), short)
	}
	r.record.Calls = slices.Grow(r.record.Calls, more)
	r.errs = slices.Grow(r.errs, more)
}

// work lets the call take its time, and returns when it saw its context end.
func (r *run) work(ctx context.Context, n int, takes time.Duration) time.Duration {
	if r.Context.Cancel != scenario.InCall || r.Context.At.Call != n {
		return r.sleepWatching(ctx, takes)
	}
	before := r.sleepWatching(ctx, r.Context.At.After)
	r.cancelIf(scenario.InCall, n)
	after := r.sleepWatching(ctx, takes-r.Context.At.After)
	if before != scenario.Never {
		return before
	}
	return after
}

// sleepWatching sleeps for all of d, and returns when it saw the context end, or Never.
func (r *run) sleepWatching(ctx context.Context, d time.Duration) time.Duration {
	mayEnd := r.Context.Cancel != scenario.NoCancel || r.Context.Deadline != 0
	if d > 0 && mayEnd {
		end := r.now() + d
		select {
		case <-ctx.Done():
			defer time.Sleep(end - r.now())
			return r.now()
		case <-time.After(d):
		}
	} else {
		time.Sleep(d)
	}
	if ctx.Err() == nil {
		return scenario.Never
	}
	return r.now()
}

func (r *run) leave(n int, sawDone time.Duration, err error, thrown any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.record.Calls[n-1].End = r.now()
	r.record.Calls[n-1].SawDone = sawDone
	r.errs = append(r.errs, err)
	r.thrown = thrown
	if at := r.Context.At; r.Context.Cancel == scenario.InPause && at.Call == n {
		r.cleanup = append(r.cleanup, time.AfterFunc(at.After, func() { r.cancelIf(scenario.InPause, n) }).Stop)
	}
	if r.Freeze.Call == n && r.trial.freezer != nil {
		r.cleanup = append(r.cleanup, time.AfterFunc(r.Freeze.After, r.freeze).Stop)
	}
}

// asked is RetryIf.
func (r *run) asked(err error) {
	seen, calls := r.identify(err)
	r.mu.Lock()
	if len(r.record.Asked) < r.limit() {
		r.record.Asked = append(r.record.Asked, seen)
		r.note(scenario.RetryIfRan, len(r.record.Asked))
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
		r.note(scenario.OnRetryRan, len(r.record.Hooks))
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
