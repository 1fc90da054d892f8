// loses: attempts on-retry
// why: the limit is checked only after a retry, so Attempts 1 retries for ever; OnRetry is started in a goroutine
// after the pause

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
	if err := validate(p); err != nil {
		return zero, err
	}
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	if ctx.Err() != nil {
		return zero, ctx.Err()
	}
	v, err := fn(ctx)
	calls := 1
	for err != nil && retryable(p, err) {
		d := pauseFor(p, calls)
		wait(ctx, p.Clock, d)
		if ctx.Err() != nil {
			return zero, errors.Join(err, ctx.Err())
		}
		if p.OnRetry != nil {
			go p.OnRetry(calls, err, d)
		}
		v, err = fn(ctx)
		calls++
		if calls == p.Attempts {
			break
		}
	}
	return v, err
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

func validate(p Policy) error {
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 {
		return errors.New("retry: negative value in policy")
	}
	if math.IsNaN(p.Multiplier) || (p.Multiplier != 0 && p.Multiplier < 1) {
		return fmt.Errorf("retry: bad multiplier %v", p.Multiplier)
	}
	if math.IsNaN(p.Jitter) || p.Jitter < 0 || p.Jitter > 1 {
		return fmt.Errorf("retry: bad jitter %v", p.Jitter)
	}
	return nil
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
