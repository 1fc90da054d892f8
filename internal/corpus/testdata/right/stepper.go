// Package retry calls a function again, after a growing pause, while it fails.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math"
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

const (
	defaultAttempts   = 3
	defaultDelay      = 500 * time.Millisecond
	defaultMultiplier = 2
	defaultMaxDelay   = 30 * time.Second
)

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	p = p.withDefaults()
	if err := p.check(); err != nil {
		return zero, fmt.Errorf("retry: %w", err)
	}

	waits := newBackoff(p)
	var lastErr error
	for attempt := 1; ; attempt++ {
		if ctx.Err() != nil {
			return zero, interrupted(ctx, lastErr)
		}
		result, err := fn(ctx)
		if err == nil {
			return result, nil
		}
		lastErr = err
		if !p.shouldRetry(err) {
			return zero, err
		}
		if attempt >= p.Attempts {
			break
		}

		wait := waits.next()
		if p.OnRetry != nil {
			p.OnRetry(attempt, err, wait)
		}
		p.sleep(ctx, wait)
	}
	return zero, fmt.Errorf("retry: giving up: %w", lastErr)
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		call := func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		}
		return Do(ctx, p, call)
	}
}

func (p Policy) withDefaults() Policy {
	if p.Attempts == 0 {
		p.Attempts = defaultAttempts
	}
	if p.Delay == 0 {
		p.Delay = defaultDelay
	}
	if p.Multiplier == 0 {
		p.Multiplier = defaultMultiplier
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(defaultMaxDelay, p.Delay)
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	return p
}

func (p Policy) check() error {
	switch {
	case p.Attempts < 0:
		return errors.New("negative Attempts")
	case p.Delay < 0 || p.MaxDelay < 0:
		return errors.New("negative Delay or MaxDelay")
	case p.Multiplier < 1 || math.IsNaN(p.Multiplier):
		return fmt.Errorf("bad Multiplier %v", p.Multiplier)
	case p.Jitter < 0 || p.Jitter > 1 || math.IsNaN(p.Jitter):
		return fmt.Errorf("bad Jitter %v", p.Jitter)
	}
	return nil
}

func (p Policy) shouldRetry(err error) bool {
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

func (p Policy) sleep(ctx context.Context, d time.Duration) {
	timer := p.Clock.Timer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
}

func interrupted(ctx context.Context, lastErr error) error {
	if lastErr == nil {
		return ctx.Err()
	}
	return fmt.Errorf("retry: %w, after: %w", ctx.Err(), lastErr)
}

// A backoff hands out one pause after another.
type backoff struct {
	current time.Duration
	limit   time.Duration
	factor  float64
	jitter  float64
}

func newBackoff(p Policy) *backoff {
	return &backoff{
		current: min(p.Delay, p.MaxDelay),
		limit:   p.MaxDelay,
		factor:  p.Multiplier,
		jitter:  p.Jitter,
	}
}

func (b *backoff) next() time.Duration {
	wait := b.spread(b.current)
	b.current = b.clamp(float64(b.current) * b.factor)
	return wait
}

func (b *backoff) spread(d time.Duration) time.Duration {
	if b.jitter == 0 {
		return d
	}
	offset := b.jitter * (2*rand.Float64() - 1)
	return b.clamp(float64(d) * (1 + offset))
}

func (b *backoff) clamp(nanos float64) time.Duration {
	if nanos >= float64(b.limit) {
		return b.limit
	}
	return time.Duration(nanos)
}
