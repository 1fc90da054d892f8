// loses: no-final-pause wrapped-errors wrap cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: sleeps after the last attempt; RetryOn looked up in a map, which misses wrapped errors and panics on
// unhashable ones; Wrap is the stub; no cap or jitter; context ignored; no OnRetry or validation

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	allowed := map[error]bool{}
	for _, e := range p.RetryOn {
		allowed[e] = true
	}
	var lastErr error
	for n := range p.Attempts {
		v, err := fn(ctx)
		switch {
		case err == nil:
			return v, nil
		case len(allowed) == 0 && p.RetryIf == nil:
		case len(allowed) > 0 && allowed[err]:
		case p.RetryIf != nil && p.RetryIf(err):
		default:
			return zero, err
		}
		lastErr = err
		p.Clock.Sleep(time.Duration(math.Pow(p.Multiplier, float64(n)) * float64(p.Delay)))
	}
	return zero, fmt.Errorf("all attempts failed: %w", lastErr)
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		var zero Out
		return zero, errors.New("TODO: write Wrap")
	}
}
