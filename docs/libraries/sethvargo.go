package libraries

import (
	"context"
	"math"

	sethvargo "github.com/sethvargo/go-retry"
)

// Sethvargo is Do on sethvargo/go-retry, which has no option for Multiplier, OnRetry or Clock.
func Sethvargo[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p = withDefaults(p)
	// The caller orders the middleware. MaxDelay limits both the base and the draw.
	b := sethvargo.WithCappedDuration(p.MaxDelay, sethvargo.NewExponential(p.Delay))
	b = sethvargo.WithJitterPercent(uint64(math.Round(p.Jitter*100)), b)
	b = sethvargo.WithCappedDuration(p.MaxDelay, b)
	b = sethvargo.WithMaxRetries(uint64(p.Attempts-1), b)
	return sethvargo.DoValue(ctx, b, func(ctx context.Context) (T, error) {
		value, err := fn(ctx)
		if retryable(p, err) {
			err = sethvargo.RetryableError(err)
		}
		return value, err
	})
}
