// Package retry calls a function again, after a growing pause, while it fails.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/benbjohnson/clock"
)

// Policy says which errors to retry, how often and how far apart. With no
// RetryOn and no RetryIf, every error is retried. Goroutines may share a Policy.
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

// Do calls fn until it succeeds or p gives up, and returns what the last call
// came to. If ctx stops the retries, the error wraps ctx.Err() as well.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if err := p.validate(); err != nil {
		return zero, err
	}
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	p.setDefaults() // on our own copy

	var timer *clock.Timer
	for attempt := 1; ; attempt++ {
		value, err := fn(ctx)
		if err == nil {
			return value, nil
		}
		if attempt == p.Attempts || !p.retryable(err) {
			return zero, err
		}

		pause := p.pause(attempt)
		if p.OnRetry != nil {
			p.OnRetry(attempt, err, pause)
		}
		if timer == nil {
			timer = p.Clock.Timer(pause)
		} else {
			timer.Reset(pause)
		}
		select {
		case <-timer.C:
		case <-ctx.Done():
			timer.Stop()
		}
		// Asked after the select, which picks at random when both cases are ready.
		if ctx.Err() != nil {
			return zero, fmt.Errorf("%w (retries stopped: %w)", err, ctx.Err())
		}
	}
}

// Wrap returns fn with retries built in. Each call starts afresh.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}

func (p *Policy) validate() error {
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 {
		return errors.New("retry: Attempts, Delay and MaxDelay must not be negative")
	}
	if math.IsNaN(p.Multiplier) || p.Multiplier != 0 && p.Multiplier < 1 {
		return fmt.Errorf("retry: Multiplier is %v, want at least 1", p.Multiplier)
	}
	if math.IsNaN(p.Jitter) || p.Jitter < 0 || p.Jitter > 1 {
		return fmt.Errorf("retry: Jitter is %v, want 0 to 1", p.Jitter)
	}
	return nil
}

func (p *Policy) setDefaults() {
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
}

func (p *Policy) retryable(err error) bool {
	if slices.ContainsFunc(p.RetryOn, func(target error) bool { return errors.Is(err, target) }) {
		return true
	}
	if p.RetryIf != nil {
		return p.RetryIf(err)
	}
	return len(p.RetryOn) == 0
}

// pause is the wait after the given failed attempt. It works in floats, which
// overflow to +Inf, where a Duration would wrap round and slip under the cap.
func (p *Policy) pause(attempt int) time.Duration {
	limit := float64(p.MaxDelay)
	base := min(float64(p.Delay)*math.Pow(p.Multiplier, float64(attempt-1)), limit)

	// Cutting the window, not the draw, keeps clients from piling up on the cap.
	low, high := base*(1-p.Jitter), min(base*(1+p.Jitter), limit)
	pause := low + rand.Float64()*(high-low)
	if pause >= limit {
		return p.MaxDelay // limit itself may have been rounded up
	}
	return time.Duration(pause)
}
