// loses: cap jitter cancel-before-call cancel-error invalid-policy
// why: jitter applied after the cap; every Do seeds its generator with 1; no context check before a call;
// cancellation drops the error of fn; no validation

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

const Stop time.Duration = -1

type ExponentialBackOff struct {
	RandomizationFactor float64
	Multiplier          float64
	MaxInterval         time.Duration

	current time.Duration
	left    int
	rnd     *rand.Rand
}

func (b *ExponentialBackOff) NextBackOff() time.Duration {
	if b.left <= 0 {
		return Stop
	}
	b.left--
	delta := b.RandomizationFactor * float64(b.current)
	next := float64(b.current) - delta + b.rnd.Float64()*2*delta
	if float64(b.current) >= float64(b.MaxInterval)/b.Multiplier {
		b.current = b.MaxInterval
	} else {
		b.current = time.Duration(float64(b.current) * b.Multiplier)
	}
	return time.Duration(next)
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	b := &ExponentialBackOff{
		RandomizationFactor: p.Jitter,
		Multiplier:          p.Multiplier,
		MaxInterval:         cmp.Or(p.MaxDelay, 30*time.Second),
		current:             p.Delay,
		left:                p.Attempts - 1,
		rnd:                 rand.New(rand.NewSource(1)),
	}
	for n := 1; ; n++ {
		res, err := fn(ctx)
		if err == nil || !retryable(p, err) {
			return res, err
		}
		next := b.NextBackOff()
		if next == Stop {
			return res, err
		}
		if p.OnRetry != nil {
			p.OnRetry(n, err, next)
		}
		select {
		case <-ctx.Done():
			return res, ctx.Err()
		case <-p.Clock.After(next):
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

func retryable(p Policy, err error) bool {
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
