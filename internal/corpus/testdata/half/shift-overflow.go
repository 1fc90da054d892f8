// loses: backoff cap jitter context-flow invalid-policy
// why: always doubles by shifting; the shift overflows before the cap; jitter is a coin flip between the two ends;
// success discarded when the context ended meanwhile; no validation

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
	if ctx.Err() != nil {
		return zero, ctx.Err()
	}
	for i := 0; ; i++ {
		v, err := fn(ctx)
		if ctx.Err() != nil {
			return zero, errors.Join(err, ctx.Err())
		}
		if err == nil {
			return v, nil
		}
		if i+1 >= p.Attempts || !retryable(p, err) {
			return zero, err
		}
		d := min(p.Delay<<i, p.MaxDelay)
		offset := time.Duration(float64(d) * p.Jitter)
		if rand.Intn(2) == 0 {
			d -= offset
		} else {
			d = min(d+offset, p.MaxDelay)
		}
		if p.OnRetry != nil {
			p.OnRetry(i+1, err, d)
		}
		select {
		case <-ctx.Done():
		case <-p.Clock.After(d):
		}
		if ctx.Err() != nil {
			return zero, errors.Join(err, ctx.Err())
		}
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
