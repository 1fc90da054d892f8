// loses: cap jitter cancel-before-call cancel-error on-retry invalid-policy
// why: first pause is not capped; Jitter ignored; context checked only after a failure, so a done context still
// gets a first call; returns only the error of fn on cancellation; no OnRetry; no validation

package retry

import (
	"cmp"
	"context"
	"errors"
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
	limit := cmp.Or(p.MaxDelay, 30*time.Second)
	var (
		res T
		err error
	)
	wait := p.Delay
loop:
	for remaining := p.Attempts; remaining > 0; remaining-- {
		res, err = fn(ctx)
		if err == nil || remaining == 1 || !p.shouldRetry(err) {
			break
		}
		select {
		case <-ctx.Done():
			break loop
		case <-p.Clock.After(wait):
		}
		if ctx.Err() != nil {
			break
		}
		wait = time.Duration(float64(wait) * p.Multiplier)
		if wait > limit {
			wait = limit
		}
	}
	return res, err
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
