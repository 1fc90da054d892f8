// loses: attempts cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: ranges over the Attempts-1 pauses and makes no closing call, so one call short and none for Attempts 1 while
// pausing only between calls; no cap or jitter; context ignored; no OnRetry; negative Attempts panics in make

package retry

import (
	"context"
	"errors"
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

func schedule(p Policy) []time.Duration {
	pauses := make([]time.Duration, p.Attempts-1)
	d := float64(p.Delay)
	for i := range pauses {
		pauses[i] = time.Duration(d)
		d *= p.Multiplier
	}
	return pauses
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
	var (
		out T
		err error
	)
	pauses := schedule(p)
	for i := range pauses {
		if i > 0 {
			p.Clock.Sleep(pauses[i-1])
		}
		out, err = fn(ctx)
		if err == nil || !p.shouldRetry(err) {
			break
		}
	}
	return out, err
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
