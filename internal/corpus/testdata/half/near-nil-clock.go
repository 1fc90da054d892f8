// loses: wrapped-errors defaults
// why: == shortcut before errors.Is panics on errors that are not comparable; nil Clock crashes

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

const (
	defaultAttempts   = 3
	defaultDelay      = 500 * time.Millisecond
	defaultMultiplier = 2
	defaultMaxDelay   = 30 * time.Second
)

func (p *Policy) normalize() {
	p.Attempts = cmp.Or(p.Attempts, defaultAttempts)
	p.Delay = cmp.Or(p.Delay, defaultDelay)
	p.Multiplier = cmp.Or(p.Multiplier, defaultMultiplier)
	p.MaxDelay = cmp.Or(p.MaxDelay, max(defaultMaxDelay, p.Delay))
}

func (p *Policy) accepts(err error) bool {
	for _, target := range p.RetryOn {
		if err == target || errors.Is(err, target) {
			return true
		}
	}
	if p.RetryIf == nil {
		return len(p.RetryOn) == 0
	}
	return p.RetryIf(err)
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if !p.valid() {
		return zero, ErrInvalidPolicy
	}
	p.normalize()
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	for n := 1; ; n++ {
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		if n == p.Attempts || !p.accepts(err) {
			return zero, err
		}
		d := pauseFor(p, n)
		if p.OnRetry != nil {
			p.OnRetry(n, err, d)
		}
		wait(ctx, p.Clock, d)
		if ctx.Err() != nil {
			return zero, fmt.Errorf("retry: %w (last error: %w)", ctx.Err(), err)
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
