// Recursion: each frame makes one call and appends its error while unwinding. Waits with
// Clock.WithTimeout; closed-form math.Pow base; maphash randomness; returns the first value.
package retry

import (
	"context"
	"errors"
	"hash/maphash"
	"math"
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

func or[T comparable](v, fallback T) T {
	var zero T
	if v == zero {
		return fallback
	}
	return v
}

func matches(err error, targets []error) bool {
	return len(targets) > 0 && (errors.Is(err, targets[0]) || matches(err, targets[1:]))
}

func (p Policy) accepts(err error) bool {
	if p.RetryIf != nil {
		return matches(err, p.RetryOn) || p.RetryIf(err)
	}
	return len(p.RetryOn) == 0 || matches(err, p.RetryOn)
}

// pause draws pause n by rejection, which narrows the window to end at the cap.
func (p Policy) pause(n int) time.Duration {
	limit := float64(p.MaxDelay)
	base := math.Min(float64(p.Delay)*math.Pow(p.Multiplier, float64(n-1)), limit)
	u := float64(maphash.String(maphash.MakeSeed(), "jitter")>>11) / (1 << 53)
	switch f := base * (1 + p.Jitter*(2*u-1)); {
	case f > limit:
		return p.pause(n)
	case f == limit:
		return p.MaxDelay
	default:
		return time.Duration(f)
	}
}

// try makes call n and all later ones. errs is nil on success, and otherwise newest first.
func try[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error), n int) (v T, errs []error, stopped error) {
	if stopped = ctx.Err(); stopped != nil {
		return v, nil, stopped
	}
	v, err := fn(ctx)
	if err == nil {
		return v, nil, nil
	}
	if !p.accepts(err) || n == p.Attempts {
		return v, []error{err}, nil
	}
	d := p.pause(n)
	nap, cancel := p.Clock.WithTimeout(ctx, d)
	if p.OnRetry != nil {
		p.OnRetry(n, err, d)
	}
	<-nap.Done()
	cancel()

	later, errs, stopped := try(ctx, p, fn, n+1)
	if errs == nil && stopped == nil {
		return later, nil, nil
	}
	return v, append(errs, err), stopped
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	switch {
	case p.Attempts < 0, p.Delay < 0, p.MaxDelay < 0,
		math.IsNaN(p.Multiplier), p.Multiplier != 0 && p.Multiplier < 1,
		math.IsNaN(p.Jitter), p.Jitter < 0, p.Jitter > 1:
		return *new(T), errors.ErrUnsupported
	}
	p.Attempts = or(p.Attempts, 3)
	p.Delay = or(p.Delay, time.Second/2)
	p.Multiplier = or(p.Multiplier, 2)
	p.MaxDelay = or(p.MaxDelay, max(p.Delay, 30*time.Second))
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	v, errs, stopped := try(ctx, p, fn, 1)
	return v, errors.Join(append(errs, stopped)...)
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
