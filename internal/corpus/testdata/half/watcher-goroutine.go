// loses: clock cap goroutines panics invalid-policy
// why: time.NewTimer; jitter applied after the cap; context watcher lives until the context ends; panic turned into
// an error; invalid policy panics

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

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	return run(ctx, mustPolicy(p), fn)
}

func mustPolicy(p Policy) Policy {
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 {
		panic("retry: policy values must not be negative")
	}
	if p.Jitter < 0 || p.Jitter > 1 {
		panic("retry: jitter must be between 0 and 1")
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
	return p
}

func run[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (val T, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("retry: recovered: %v", r)
		}
	}()
	interrupted := make(chan struct{})
	go func() {
		<-ctx.Done()
		close(interrupted)
	}()
	for n := 0; ctx.Err() == nil; n++ {
		val, err = fn(ctx)
		if err == nil || n+1 == p.Attempts || !p.shouldRetry(err) {
			return val, err
		}
		base := min(float64(p.Delay)*math.Pow(p.Multiplier, float64(n)), float64(p.MaxDelay))
		d := time.Duration(base + base*p.Jitter*(2*rand.Float64()-1))
		if p.OnRetry != nil {
			p.OnRetry(n+1, err, d)
		}
		timer := time.NewTimer(d)
		select {
		case <-timer.C:
		case <-interrupted:
			timer.Stop()
		}
	}
	return val, errors.Join(err, ctx.Err())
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
