// loses: jitter invalid-policy
// why: Int63n(0) when the jitter window is under 1ns; Jitter 1 is rejected

package retry

import (
	"cmp"
	"context"
	"errors"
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

type backoff struct {
	base, limit    time.Duration
	factor, jitter float64
}

func (b *backoff) next() time.Duration {
	d := min(b.base, b.limit)
	b.base = time.Duration(float64(d) * b.factor)
	if b.jitter == 0 {
		return d
	}
	window := time.Duration(2 * b.jitter * float64(d))
	return min(d-window/2+time.Duration(rand.Int63n(int64(window))), b.limit)
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 || !(p.Multiplier >= 1) || !(0 <= p.Jitter && p.Jitter < 1) {
		return zero, errors.New("retry: invalid policy")
	}
	b := backoff{base: p.Delay, limit: p.MaxDelay, factor: p.Multiplier, jitter: p.Jitter}
	var last error
	for calls := 1; ctx.Err() == nil; calls++ {
		var v T
		v, last = fn(ctx)
		if last == nil || calls == p.Attempts || !p.shouldRetry(last) {
			return v, last
		}
		d := b.next()
		if p.OnRetry != nil {
			p.OnRetry(calls, last, d)
		}
		select {
		case <-ctx.Done():
		case <-p.Clock.After(d):
		}
	}
	return zero, errors.Join(ctx.Err(), last)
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
