// A pipeline: one helper goroutine runs fn on request with a derived context, another computes pauses
// ahead. Do coordinates, leaves Timers unstopped, and reports OnRetry even when it gives up early.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/benbjohnson/clock"
)

// Policy says which errors to retry, how often and how far apart. An error is
// retried if RetryOn or RetryIf accepts it. With neither set, every error is.
type Policy struct {
	Attempts   int              // calls in all, the first included; 0 means 3
	Delay      time.Duration    // the first pause; 0 means 500ms
	Multiplier float64          // growth of each pause, at least 1; 0 means 2
	MaxDelay   time.Duration    // no pause is longer; 0 means 30s
	Jitter     float64          // random spread, from 0 (none) to 1
	RetryOn    []error          // errors to retry, matched with errors.Is
	RetryIf    func(error) bool // errors to retry, by predicate (errors.As, status codes)

	OnRetry func(attempt int, err error, pause time.Duration) // runs as a pause starts; may be nil
	Clock   clock.Clock                                       // nil means the real clock
}

type attemptKey struct{}

type reply[T any] struct {
	value    T
	err      error
	returned bool
	panicked any
}

func work[T any](jobs <-chan context.Context, replies chan<- reply[T], fn func(context.Context) (T, error)) {
	for ctx := range jobs {
		func() {
			var r reply[T]
			defer func() {
				r.panicked = recover()
				replies <- r
			}()
			r.value, r.err = fn(ctx)
			r.returned = true
		}()
	}
}

func plan(p Policy, out chan<- time.Duration, quit <-chan struct{}) {
	limit := cmp.Or(p.MaxDelay, 30*time.Second)
	base := float64(cmp.Or(p.Delay, 500*time.Millisecond))
	for {
		base = min(base, float64(limit))
		d := limit
		if f := base + base*p.Jitter*(1-2*rand.Float64()); f < float64(limit) {
			d = time.Duration(f)
		}
		select {
		case out <- d:
			base *= cmp.Or(p.Multiplier, 2)
		case <-quit:
			return
		}
	}
}

func (p Policy) validate() error {
	for _, c := range []struct {
		field string
		ok    bool
	}{
		{"Attempts", p.Attempts >= 0},
		{"Delay", p.Delay >= 0},
		{"MaxDelay", p.MaxDelay >= 0},
		{"Multiplier", p.Multiplier == 0 || p.Multiplier >= 1},
		{"Jitter", p.Jitter >= 0 && p.Jitter <= 1},
	} {
		if !c.ok {
			return fmt.Errorf("retry: invalid %s", c.field)
		}
	}
	return nil
}

func (p Policy) retryable(err error) bool {
	ok := len(p.RetryOn) == 0
	if p.RetryIf != nil {
		ok = p.RetryIf(err)
	}
	for _, target := range p.RetryOn {
		ok = ok || errors.Is(err, target)
	}
	return ok
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if err := errors.Join(p.validate(), ctx.Err()); err != nil {
		return zero, err
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	jobs, replies := make(chan context.Context), make(chan reply[T])
	pauses, quit := make(chan time.Duration, 4), make(chan struct{})
	defer close(jobs)
	defer close(quit)
	go work(jobs, replies, fn)
	go plan(p, pauses, quit)

	for n := 1; ; n++ {
		jobs <- context.WithValue(ctx, attemptKey{}, n)
		r := <-replies
		switch {
		case r.panicked != nil:
			panic(r.panicked)
		case !r.returned:
			runtime.Goexit()
		case r.err == nil:
			return r.value, nil
		case !p.retryable(r.err), n == cmp.Or(p.Attempts, 3):
			log.Printf("retry: call %d was the last", n)
			return r.value, errors.Join(r.err, ctx.Err())
		}
		d := <-pauses
		if p.OnRetry != nil {
			p.OnRetry(n, r.err, d)
		}
		// The deadline may belong to either clock, so give up only if both agree.
		if at, ok := ctx.Deadline(); ok && d > time.Until(at) && d > p.Clock.Until(at) {
			return r.value, errors.Join(r.err, context.DeadlineExceeded, ctx.Err())
		}
		select {
		case <-p.Clock.Timer(d).C:
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return r.value, errors.Join(r.err, err)
		}
	}
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
