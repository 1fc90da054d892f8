// loses: no-final-pause cap cancel-before-call on-retry invalid-policy
// why: pauses after the last attempt; cap has no default; no context check before a call; OnRetry gets the number
// of the next call; validation leaves out Multiplier and NaN

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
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
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 || p.Jitter < 0 || p.Jitter > 1 {
		return zero, fmt.Errorf("bad policy: %+v", p)
	}
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	clamp := func(d float64) float64 {
		if p.MaxDelay > 0 {
			return math.Min(d, float64(p.MaxDelay))
		}
		return d
	}
	var last error
	base := clamp(float64(p.Delay))
	for n := 1; n <= p.Attempts; n++ {
		v, err := fn(ctx)
		if err == nil || !p.shouldRetry(err) {
			return v, err
		}
		last = err
		d := time.Duration(clamp(base * (1 + p.Jitter*(rand.Float64()*2-1))))
		if p.OnRetry != nil {
			p.OnRetry(n+1, err, d)
		}
		select {
		case <-p.Clock.After(d):
			base = clamp(base * p.Multiplier)
		case <-ctx.Done():
			return zero, errors.Join(last, ctx.Err())
		}
	}
	return zero, last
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
