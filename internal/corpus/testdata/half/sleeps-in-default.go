// loses: backoff retry-filter wrapped-errors defaults cap jitter cancel-during-pause cancel-error on-retry invalid-policy
// why: backoff: Multiplier is truncated to an integer; defaults: only Attempts has one, a nil Clock panics; cancel-
// during-pause: sleeps in the default branch; cancel-error: bare ctx.Err; retry-filter wrapped-errors: no filter; cap
// jitter on-retry invalid-policy: not written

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
	var out T
	if p.Attempts < 1 {
		p.Attempts = 3
	}
	d := p.Delay
	count := 0
	for {
		select {
		case <-ctx.Done():
			return out, ctx.Err()
		default:
			out, err := fn(ctx)
			count++
			if err == nil || count == p.Attempts {
				return out, err
			}
			p.Clock.Sleep(d)
			d *= time.Duration(p.Multiplier)
		}
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
