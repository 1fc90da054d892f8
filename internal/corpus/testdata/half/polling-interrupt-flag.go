// loses: retry-filter jitter cancel-during-pause context-flow invalid-policy
// why: RetryIf overrides RetryOn; jitter only subtracts; polls the context every 100ms; fn gets a context stripped
// of cancellation; no validation

package retry

import (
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

const pollInterval = 100 * time.Millisecond

type Sleeper struct {
	clock clock.Clock
}

func (s Sleeper) SleepInterruptibly(ctx context.Context, total time.Duration) {
	for total > 0 && ctx.Err() == nil {
		step := min(total, pollInterval)
		s.clock.Sleep(step)
		total -= step
	}
}

func classifierFor(p Policy) func(error) bool {
	if p.RetryIf != nil {
		return p.RetryIf
	}
	return func(err error) bool {
		for _, e := range p.RetryOn {
			if errors.Is(err, e) {
				return true
			}
		}
		return len(p.RetryOn) == 0
	}
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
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
	var result T
	var lastError error
	sleeper := Sleeper{clock: p.Clock}
	classifier := classifierFor(p)
	interval := min(p.Delay, p.MaxDelay)
	for attemptNumber := 1; ctx.Err() == nil; attemptNumber++ {
		result, lastError = fn(context.WithoutCancel(ctx))
		if lastError == nil || attemptNumber >= p.Attempts || !classifier(lastError) {
			return result, lastError
		}
		sleepTime := interval - time.Duration(float64(interval)*p.Jitter*rand.Float64())
		if p.OnRetry != nil {
			p.OnRetry(attemptNumber, lastError, sleepTime)
		}
		sleeper.SleepInterruptibly(ctx, sleepTime)
		interval = min(time.Duration(float64(interval)*p.Multiplier), p.MaxDelay)
	}
	return result, errors.Join(lastError, ctx.Err())
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}
