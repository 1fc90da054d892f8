package libraries

import (
	"context"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
)

// Failsafe is Do on failsafe-go, which has no option for Clock.
func Failsafe[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p = withDefaults(p)
	policy := retrypolicy.NewBuilder[T]().
		WithMaxAttempts(p.Attempts).
		WithBackoffFactor(p.Delay, p.MaxDelay, p.Multiplier).
		WithJitterFactor(p.Jitter).
		HandleIf(func(_ T, err error) bool { return retryable(p, err) }).
		OnRetryScheduled(func(e failsafe.ExecutionScheduledEvent[T]) {
			p.OnRetry(e.Attempts(), e.LastError(), e.Delay)
		}).
		Build()
	return failsafe.With(policy).WithContext(ctx).
		GetWithExecution(func(e failsafe.Execution[T]) (T, error) { return fn(e.Context()) })
}
