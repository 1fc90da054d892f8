// loses: backoff retry-filter cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: Multiplier truncated to a whole number; nil RetryIf is called when RetryOn is set and does not match; no cap
// or jitter; context ignored; no OnRetry or validation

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
	wait := p.Delay
	count := 0
	for {
		count = count + 1
		value, err := fn(ctx)
		if err == nil {
			return value, nil
		} else {
			ok := false
			if len(p.RetryOn) == 0 && p.RetryIf == nil {
				ok = true
			}
			for i := 0; i < len(p.RetryOn); i++ {
				if errors.Is(err, p.RetryOn[i]) {
					ok = true
				}
			}
			if ok == false {
				ok = p.RetryIf(err)
			}
			if ok == false || count >= p.Attempts {
				return value, err
			}
			p.Clock.Sleep(wait)
			wait = wait * time.Duration(p.Multiplier)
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
