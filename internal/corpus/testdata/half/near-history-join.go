// loses: last-error cap on-retry
// why: errors joined oldest first; first pause not capped without jitter when Delay is above MaxDelay; OnRetry gets
// the base without jitter

package retry

import (
	"cmp"
	"context"
	"errors"
	"math/rand"
	"slices"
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
	if !p.valid() {
		return zero, ErrInvalidPolicy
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
	var history []error
	base := p.Delay
	for {
		if err := ctx.Err(); err != nil {
			return zero, errors.Join(append(history, err)...)
		}
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		history = append(history, err)
		if len(history) == p.Attempts || !canRetry(err, p.RetryOn, p.RetryIf) {
			return zero, errors.Join(history...)
		}
		if p.OnRetry != nil {
			p.OnRetry(len(history), err, base)
		}
		wait(ctx, p.Clock, p.spread(base))
		base = min(time.Duration(float64(base)*p.Multiplier), p.MaxDelay)
	}
}

func (p Policy) spread(d time.Duration) time.Duration {
	if p.Jitter == 0 {
		return d
	}
	lo := float64(d) * (1 - p.Jitter)
	hi := float64(d) * (1 + p.Jitter)
	return min(time.Duration(lo+rand.Float64()*(hi-lo)), p.MaxDelay)
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func canRetry(err error, list []error, pred func(error) bool) bool {
	if pred != nil && pred(err) {
		return true
	}
	if len(list) == 0 {
		return pred == nil
	}
	return slices.ContainsFunc(list, func(e error) bool { return errors.Is(err, e) })
}

var ErrInvalidPolicy = errors.New("retry: invalid policy")

func (p Policy) valid() bool {
	return p.Attempts >= 0 && p.Delay >= 0 && p.MaxDelay >= 0 &&
		(p.Multiplier == 0 || p.Multiplier >= 1) &&
		p.Jitter >= 0 && p.Jitter <= 1
}

func wait(ctx context.Context, c clock.Clock, d time.Duration) {
	t := c.Timer(d)
	defer t.Stop()
	select {
	case <-t.C:
	case <-ctx.Done():
	}
}
