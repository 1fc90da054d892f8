// One loop, a running base, Timer, clamped jitter, bare last error.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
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

func (p Policy) check() error {
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 {
		return errors.New("retry: negative field")
	}
	if p.Multiplier != 0 && !(p.Multiplier >= 1) {
		return errors.New("retry: bad Multiplier")
	}
	if !(p.Jitter >= 0 && p.Jitter <= 1) {
		return errors.New("retry: bad Jitter")
	}
	return nil
}

func (p Policy) filled() Policy {
	if p.Attempts == 0 {
		p.Attempts = 3
	}
	if p.Delay == 0 {
		p.Delay = 500 * time.Millisecond
	}
	if p.Multiplier == 0 {
		p.Multiplier = 2
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	return p
}

func (p Policy) retryable(err error) bool {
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

func sleep(ctx context.Context, c clock.Clock, d time.Duration) {
	t := c.Timer(d)
	defer t.Stop()
	select {
	case <-t.C:
	case <-ctx.Done():
	}
}

func stopped(ctx context.Context, last error) error {
	if last == nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w (stopped: %w)", last, ctx.Err())
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if err := p.check(); err != nil {
		return zero, err
	}
	p = p.filled()
	limit := float64(p.MaxDelay)
	base := min(float64(p.Delay), limit)
	var last error
	for n := 1; ; n++ {
		if ctx.Err() != nil {
			return zero, stopped(ctx, last)
		}
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		last = err
		if !p.retryable(err) {
			return zero, err
		}
		if n >= p.Attempts {
			return zero, err
		}
		f := base * (1 + p.Jitter*(2*rand.Float64()-1))
		pause := p.MaxDelay
		if f < limit {
			pause = time.Duration(f)
		}
		if p.OnRetry != nil {
			p.OnRetry(n, err, pause)
		}
		sleep(ctx, p.Clock, pause)
		base = min(base*p.Multiplier, limit)
	}
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
