// Package libraries puts published retry libraries behind the kata's Do and
// Wrap, to grade them. An adapter only maps each field of Policy to the
// library's nearest option, so that the marks are the library's own.
package libraries

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/benbjohnson/clock"

	retry "example.com/retrykata/solution"
)

// Policy is the reference's.
type Policy = retry.Policy

// Do is the kata's Do for one type of result. Each adapter is one.
type Do[T any] func(context.Context, Policy, func(context.Context) (T, error)) (T, error)

// A Func is what Wrap takes and returns.
type Func[In, Out any] = func(context.Context, In) (Out, error)

// Wrap builds the kata's Wrap on an adapter, as no library has a decorator.
func Wrap[In, Out any](do Do[Out]) func(Policy, Func[In, Out]) Func[In, Out] {
	return func(p Policy, fn Func[In, Out]) Func[In, Out] {
		return func(ctx context.Context, in In) (Out, error) {
			return do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
		}
	}
}

func withDefaults(p Policy) Policy {
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	p.MaxDelay = cmp.Or(p.MaxDelay, max(30*time.Second, p.Delay))
	if p.OnRetry == nil {
		p.OnRetry = func(int, error, time.Duration) {}
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	return p
}

// retryable takes nil too, because failsafe-go also asks about a success.
func retryable(p Policy, err error) bool {
	switch {
	case err == nil:
		return false
	case slices.ContainsFunc(p.RetryOn, func(target error) bool { return errors.Is(err, target) }):
		return true
	case p.RetryIf != nil:
		return p.RetryIf(err)
	}
	return len(p.RetryOn) == 0
}
