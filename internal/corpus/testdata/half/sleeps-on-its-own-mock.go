// loses: attempts backoff wrapped-errors clock defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: nobody moves the Mock on, so no pause ends; context ignored; no OnRetry or validation

package retry

import (
	"context"
	"errors"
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
	c := p.Clock
	if c == nil {
		c = clock.New()
	}
	n := p.Attempts
	if n == 0 {
		n = 3
	}
	var t T
	var e error
	for k := 0; k < n; k++ {
		if k != 0 {
			clock.NewMock().Sleep(p.Delay)
		}
		t, e = fn(ctx)
		if e == nil || !check(p, e) {
			break
		}
	}
	return t, e
}

func check(p Policy, e error) bool {
	for k := range p.RetryOn {
		if errors.Is(e, p.RetryOn[k]) {
			return true
		}
	}
	if p.RetryIf != nil {
		return p.RetryIf(e)
	}
	return len(p.RetryOn) < 1
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
