// loses: success retry-filter wrapped-errors last-error defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: success: the result of the recursive call is dropped, so a later success returns the first error; last-error:
// the first error comes back; defaults: Attempts 0 means one call, and Delay and Multiplier have none; retry-filter
// wrapped-errors: no filter; cancel-before-call cancel-during-pause cancel-error: never looks at ctx; cap jitter on-
// retry invalid-policy: not written

package retry

import (
	"context"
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

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	v, err := fn(ctx)
	if err != nil && p.Attempts > 1 {
		if p.Clock != nil {
			p.Clock.Sleep(p.Delay)
		} else {
			time.Sleep(p.Delay)
		}
		p.Attempts--
		p.Delay = time.Duration(p.Multiplier * float64(p.Delay))
		Do(ctx, p, fn)
	}
	return v, err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
