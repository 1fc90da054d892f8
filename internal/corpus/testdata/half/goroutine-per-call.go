// loses: jitter cancel-error context-flow goroutines panics invalid-policy
// why: jitter only adds; cancellation drops the error of fn; abandons a running call; the abandoned goroutine
// blocks on an unbuffered channel; fn panics on another goroutine; no validation

package retry

import (
	"context"
	"errors"
	"math/rand"
	"time"

	"github.com/benbjohnson/clock"
)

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

type outcome[T any] struct {
	val T
	err error
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if p.Attempts == 0 {
		p.Attempts = 3
	}
	if p.Delay == 0 {
		p.Delay = 500 * time.Millisecond
	}
	if p.Multiplier == 0 {
		p.Multiplier = 2
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	base := min(p.Delay, p.MaxDelay)
	for attempt := 1; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return zero, err
		}
		ch := make(chan outcome[T])
		go func() {
			v, err := fn(ctx)
			ch <- outcome[T]{v, err}
		}()
		var o outcome[T]
		select {
		case o = <-ch:
		case <-ctx.Done():
			return zero, ctx.Err()
		}
		if o.err == nil || attempt >= p.Attempts || !p.shouldRetry(o.err) {
			return o.val, o.err
		}
		pause := min(base+time.Duration(rand.Float64()*p.Jitter*float64(base)), p.MaxDelay)
		if p.OnRetry != nil {
			p.OnRetry(attempt, o.err, pause)
		}
		select {
		case <-p.Clock.After(pause):
		case <-ctx.Done():
			return zero, ctx.Err()
		}
		base = min(time.Duration(float64(base)*p.Multiplier), p.MaxDelay)
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func (p Policy) shouldRetry(err error) bool {
	for _, e := range p.RetryOn {
		if errors.Is(err, e) {
			return true
		}
	}
	if p.RetryIf != nil {
		return p.RetryIf(err)
	}
	return len(p.RetryOn) == 0
}
