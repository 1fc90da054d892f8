package libraries

import (
	"context"
	"time"

	avast "github.com/avast/retry-go/v5"
)

// Avast is Do on avast/retry-go, which has no option for Multiplier.
func Avast[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p = withDefaults(p)
	return avast.NewWithData[T](
		avast.Context(ctx),
		avast.Attempts(uint(p.Attempts)),
		avast.Delay(p.Delay),
		avast.MaxDelay(p.MaxDelay),
		avast.MaxJitter(time.Duration(p.Jitter*float64(p.Delay))), // a length, not a share of the pause
		avast.RetryIf(func(err error) bool { return retryable(p, err) }),
		avast.OnRetry(func(n uint, err error) { p.OnRetry(int(n)+1, err, 0) }), // it is not told the pause
		avast.WithTimer(p.Clock),
		avast.LastErrorOnly(true), // or errors.As yields the first error
	).Do(func() (T, error) { return fn(ctx) })
}
