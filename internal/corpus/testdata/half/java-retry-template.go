// loses: attempts last-error cap jitter cancel-before-call cancel-during-pause cancel-error panics on-retry invalid-policy
// why: Attempts counted as retries so one call too many; exhausted error has no Unwrap; panics caught and retried;
// no cap or jitter; context ignored; no OnRetry or validation

package retry

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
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

type RetryExhaustedException struct {
	Retries int
	Cause   error
}

func (e *RetryExhaustedException) Error() string {
	return "retries exhausted after " + strconv.Itoa(e.Retries) + ": " + e.Cause.Error()
}

func (e *RetryExhaustedException) GetCause() error { return e.Cause }

type RetryTemplate[T any] struct {
	policy     Policy
	retryCount int
}

func NewRetryTemplate[T any](p Policy) *RetryTemplate[T] {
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
	return &RetryTemplate[T]{policy: p}
}

func (t *RetryTemplate[T]) tryCatch(ctx context.Context, callback func(context.Context) (T, error)) (result T, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("unexpected exception: %v", thrown)
		}
	}()
	return callback(ctx)
}

func (t *RetryTemplate[T]) getBackOffPeriod() time.Duration {
	return time.Duration(float64(t.policy.Delay) * math.Pow(t.policy.Multiplier, float64(t.retryCount)))
}

func (t *RetryTemplate[T]) Execute(ctx context.Context, callback func(context.Context) (T, error)) (T, error) {
	for {
		result, err := t.tryCatch(ctx, callback)
		if err == nil || !retryable(t.policy, err) {
			return result, err
		}
		if t.retryCount >= t.policy.Attempts {
			return result, &RetryExhaustedException{Retries: t.retryCount, Cause: err}
		}
		t.policy.Clock.Sleep(t.getBackOffPeriod())
		t.retryCount++
	}
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	return NewRetryTemplate[T](p).Execute(ctx, fn)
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
