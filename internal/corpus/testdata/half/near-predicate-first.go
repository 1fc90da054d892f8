// loses: retry-filter context-flow
// why: RetryIf is asked about nil after a success; DeadlineExceeded from fn ends the retries under a live context

package retry

import (
	"context"
	"errors"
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
	var (
		v   T
		err error
	)
	if !p.valid() {
		return v, ErrInvalidPolicy
	}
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
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	for n := 1; ; n++ {
		if stop := ctx.Err(); stop != nil {
			return v, errors.Join(err, stop)
		}
		v, err = fn(ctx)
		again := retryable(p, err) && n < p.Attempts
		switch {
		case err == nil, !again:
			return v, err
		case errors.Is(err, context.DeadlineExceeded):
			return v, errors.Join(err, ctx.Err())
		}
		d := pauseFor(p, n)
		if p.OnRetry != nil {
			p.OnRetry(n, err, d)
		}
		wait(ctx, p.Clock, d)
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func retryable(p Policy, err error) bool {
	if len(p.RetryOn) == 0 && p.RetryIf == nil {
		return true
	}
	for _, target := range p.RetryOn {
		if errors.Is(err, target) {
			return true
		}
	}
	return p.RetryIf != nil && p.RetryIf(err)
}

var ErrInvalidPolicy = errors.New("retry: invalid policy")

func (p Policy) valid() bool {
	return p.Attempts >= 0 && p.Delay >= 0 && p.MaxDelay >= 0 &&
		(p.Multiplier == 0 || p.Multiplier >= 1) &&
		p.Jitter >= 0 && p.Jitter <= 1
}

func pauseFor(p Policy, n int) time.Duration {
	limit := float64(p.MaxDelay)
	base := min(float64(p.Delay)*math.Pow(p.Multiplier, float64(n-1)), limit)
	return time.Duration(min(base*(1+p.Jitter*(2*rand.Float64()-1)), limit))
}

func wait(ctx context.Context, c clock.Clock, d time.Duration) {
	t := c.Timer(d)
	defer t.Stop()
	select {
	case <-t.C:
	case <-ctx.Done():
	}
}
