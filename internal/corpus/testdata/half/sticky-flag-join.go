// loses: retry-filter last-error cap jitter cancel-before-call cancel-during-pause cancel-error invalid-policy
// why: retry flag is never reset after one retryable error; errors joined oldest first; no cap or jitter; context
// ignored; no validation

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
	var (
		zero  T
		errs  []error
		again = len(p.RetryOn) == 0 && p.RetryIf == nil
		pause = p.Delay
	)
	for {
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		errs = append(errs, err)
		for _, target := range p.RetryOn {
			again = again || errors.Is(err, target)
		}
		if p.RetryIf != nil && p.RetryIf(err) {
			again = true
		}
		if !again || len(errs) >= p.Attempts {
			return zero, errors.Join(errs...)
		}
		if p.OnRetry != nil {
			p.OnRetry(len(errs), err, pause)
		}
		p.Clock.Sleep(pause)
		pause = time.Duration(float64(pause) * p.Multiplier)
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}
