// loses: backoff wrap defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: exponent starts at 1; Wrap passes context.Background; defaults replace the whole policy and only when
// Attempts is zero; no cap or jitter; context ignored; no OnRetry or validation

package retry

import (
	"context"
	"errors"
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

var DefaultPolicy = Policy{
	Attempts:   3,
	Delay:      500 * time.Millisecond,
	Multiplier: 2,
	Clock:      clock.New(),
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	if p.Attempts == 0 {
		p = DefaultPolicy
	}
	attempt := 1
	result, err := fn(ctx)
	for err != nil && attempt < p.Attempts && p.shouldRetry(err) {
		timer := p.Clock.Timer(time.Duration(float64(p.Delay) * math.Pow(p.Multiplier, float64(attempt))))
		<-timer.C
		attempt++
		result, err = fn(ctx)
	}
	return result, err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(_ context.Context, in In) (Out, error) {
		return Do(context.Background(), p, func(c context.Context) (Out, error) {
			return fn(c, in)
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
