// loses: backoff retry-filter wrapped-errors defaults cap jitter cancel-before-call cancel-during-pause cancel-error context-flow goroutines panics on-retry invalid-policy
// why: goroutines: the worker is stuck on its send after a cancel; panics: fn runs on another goroutine; context-
// flow: abandons a running call; cancel-before-call: starts the call first; cancel-during-pause: plain Sleep; cancel-
// error: errors.New; backoff: linear; defaults: no default Delay; retry-filter wrapped-errors: no filter; cap jitter
// on-retry invalid-policy: not written

package retry

import (
	"context"
	"errors"
	"time"

	"github.com/benbjohnson/clock"
)

// Policy says which errors to retry, how often and how far apart. An error is
// retried if RetryOn or RetryIf accepts it. With neither set, every error is.
type Policy struct {
	Attempts   int              // calls in all, the first included; 0 means 3
	Delay      time.Duration    // the first pause; 0 means 500ms
	Multiplier float64          // growth of each pause, at least 1; 0 means 2
	MaxDelay   time.Duration    // no pause is longer; 0 means 30s, or Delay if that is longer
	Jitter     float64          // random spread, from 0 (none) to 1
	RetryOn    []error          // errors to retry, matched with errors.Is
	RetryIf    func(error) bool // errors to retry, by predicate (errors.As, status codes)

	OnRetry func(attempt int, err error, pause time.Duration) // runs as a pause starts; may be nil
	Clock   clock.Clock                                       // nil means the real clock
}

type message[T any] struct {
	value T
	err   error
}

func worker[T any](ctx context.Context, fn func(context.Context) (T, error), ch chan message[T]) {
	v, err := fn(ctx)
	ch <- message[T]{v, err}
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	if p.Attempts == 0 {
		p.Attempts = 3
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	ch := make(chan message[T])
	var m message[T]
	for i := 1; i <= p.Attempts; i++ {
		go worker(ctx, fn, ch)
		select {
		case m = <-ch:
		case <-ctx.Done():
			return m.value, errors.New("cancelled")
		}
		if m.err == nil || i == p.Attempts {
			break
		}
		p.Clock.Sleep(time.Duration(i) * p.Delay)
	}
	return m.value, m.err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
