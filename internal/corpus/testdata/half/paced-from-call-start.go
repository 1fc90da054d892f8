// loses: backoff jitter cancel-error concurrency on-retry
// why: time spent in fn is subtracted from the pause; package generator has a fixed seed; it is shared without a
// lock; context.Cause in place of ctx.Err; OnRetry is given a wrapped error

package retry

import (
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

var rng = rand.New(rand.NewSource(42))

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if err := validate(p); err != nil {
		return zero, err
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
	var last error
	interval := float64(min(p.Delay, p.MaxDelay))
	for n := 1; ; n++ {
		select {
		case <-ctx.Done():
			return zero, errors.Join(context.Cause(ctx), last)
		default:
		}
		started := p.Clock.Now()
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		last = fmt.Errorf("attempt %d: %w", n, err)
		if n == p.Attempts || !retryable(p, err) {
			return zero, last
		}
		spread := 1 - p.Jitter + 2*p.Jitter*rng.Float64()
		pause := min(time.Duration(interval*spread), p.MaxDelay) - p.Clock.Since(started)
		interval = math.Min(interval*p.Multiplier, float64(p.MaxDelay))
		if p.OnRetry != nil {
			p.OnRetry(n, last, pause)
		}
		if pause > 0 {
			select {
			case <-ctx.Done():
			case <-p.Clock.After(pause):
			}
		}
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
