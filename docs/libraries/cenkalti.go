package libraries

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// Cenkalti is Do on cenkalti/backoff, which has no option for Clock.
func Cenkalti[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p = withDefaults(p)
	calls := 0 // Notify is not told the attempt
	return backoff.Retry(ctx,
		func() (T, error) {
			calls++
			value, err := fn(ctx)
			if !retryable(p, err) {
				err = backoff.Permanent(err) // nil stays nil
			}
			return value, err
		},
		backoff.WithMaxTries(uint(p.Attempts)),
		backoff.WithMaxElapsedTime(0), // or it gives up after 15 minutes
		backoff.WithBackOff(&backoff.ExponentialBackOff{
			InitialInterval:     p.Delay,
			Multiplier:          p.Multiplier,
			MaxInterval:         p.MaxDelay,
			RandomizationFactor: p.Jitter,
		}),
		backoff.WithNotify(func(err error, pause time.Duration) { p.OnRetry(calls, err, pause) }),
	)
}
