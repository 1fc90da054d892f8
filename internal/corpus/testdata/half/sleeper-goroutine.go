// loses: defaults jitter cancel-before-call goroutines on-retry invalid-policy cap
// why: zero MaxDelay clamps every pause to 0; jitter feeds into the next base; no context check before a call;
// sleeper goroutine outlives a cancellation; OnRetry runs after the pause; no validation; there is no default cap
// to reach

package retry

import (
	"context"
	"errors"
	"fmt"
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

func sleep(ctx context.Context, c clock.Clock, d time.Duration) bool {
	done := make(chan struct{})
	go func() {
		c.Sleep(d)
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	}
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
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
	delay := p.Delay
	for attempt := 1; ; attempt++ {
		val, err := fn(ctx)
		if err == nil {
			return val, nil
		}
		if attempt >= p.Attempts || !retryable(p, err) {
			return val, err
		}
		delay += time.Duration((rand.Float64()*2 - 1) * p.Jitter * float64(delay))
		if delay > p.MaxDelay {
			delay = p.MaxDelay
		}
		if !sleep(ctx, p.Clock, delay) {
			return val, fmt.Errorf("%w: %w", ctx.Err(), err)
		}
		if p.OnRetry != nil {
			p.OnRetry(attempt, err, delay)
		}
		delay = time.Duration(float64(delay) * p.Multiplier)
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func retryable(p Policy, err error) bool {
	if len(p.RetryOn) == 0 && p.RetryIf == nil {
		return true
	}
	for _, target := range p.RetryOn {
		if errors.Is(err, target) {
			return true
		}
	}
	return p.RetryIf != nil && p.RetryIf(err)
}
