// loses: backoff retry-filter cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: pauses grow linearly; RetryOn and RetryIf must both accept; no cap or jitter; context ignored; no OnRetry or
// validation

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	for n := 1; ; n++ {
		res, err := fn(ctx)
		if err == nil {
			return res, nil
		}
		if len(p.RetryOn) > 0 && !oneOf(err, p.RetryOn) {
			return res, err
		}
		if p.RetryIf != nil && !p.RetryIf(err) {
			return res, err
		}
		if n >= p.Attempts {
			return res, fmt.Errorf("gave up after %d attempts: %w", n, err)
		}
		factor := 1 + (p.Multiplier-1)*float64(n-1)
		p.Clock.Sleep(time.Duration(factor * float64(p.Delay)))
	}
}

func oneOf(err error, targets []error) bool {
	for _, t := range targets {
		if errors.Is(err, t) {
			return true
		}
	}
	return false
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}
