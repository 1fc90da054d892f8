// loses: last-error clock cap jitter cancel-before-call cancel-error on-retry invalid-policy
// why: keeps only the first error; waits on time.After; no cap or jitter; no context check before a call;
// cancellation drops the error of fn; no OnRetry or validation

package retry

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	attempts := cmp.Or(p.Attempts, 3)
	delay := cmp.Or(p.Delay, 500*time.Millisecond)
	mult := cmp.Or(p.Multiplier, 2)

	var failure error
	for i := range attempts {
		if i != 0 {
			select {
			case <-time.After(delay):
			case <-ctx.Done():
				return zero, ctx.Err()
			}
			delay = time.Duration(float64(delay) * mult)
		}
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		if failure == nil {
			failure = err
		}
		if !canRetry(err, p.RetryOn, p.RetryIf) {
			break
		}
	}
	return zero, failure
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func canRetry(err error, list []error, pred func(error) bool) bool {
	if pred != nil && pred(err) {
		return true
	}
	if len(list) == 0 {
		return pred == nil
	}
	return slices.ContainsFunc(list, func(e error) bool { return errors.Is(err, e) })
}
