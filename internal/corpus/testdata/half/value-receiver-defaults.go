// loses: wrapped-errors defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: errors.Is arguments swapped; setDefaults changes a copy, so nil Clock crashes; no cap or jitter; context
// ignored; no OnRetry or validation

package retry

import (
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

func (p Policy) setDefaults() {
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
}

func (p Policy) matches(err error) bool {
	if len(p.RetryOn) == 0 && p.RetryIf == nil {
		return true
	}
	for _, candidate := range p.RetryOn {
		if errors.Is(candidate, err) {
			return true
		}
	}
	return p.RetryIf != nil && p.RetryIf(err)
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p.setDefaults()
	left, next := p.Attempts, float64(p.Delay)
again:
	v, err := fn(ctx)
	left--
	if err != nil && left > 0 && p.matches(err) {
		p.Clock.Sleep(time.Duration(next))
		next *= p.Multiplier
		goto again
	}
	return v, err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}
