// loses: no-final-pause retry-filter wrapped-errors clock wrap defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: sleeps after the last attempt; RetryOn and RetryIf ignored; time.Sleep; Wrap is the stub; no defaults; no
// cap or jitter; context ignored; no OnRetry or validation

package retry

import (
	"context"
	"errors"
	"fmt"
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
	var result T
	var err error
	delay := p.Delay
	for i := 0; i < p.Attempts; i++ {
		result, err = fn(ctx)
		if err == nil {
			return result, nil
		}
		fmt.Println("attempt failed:", err)
		time.Sleep(delay)
		delay = time.Duration(float64(delay) * p.Multiplier)
	}
	return result, err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		var zero Out
		return zero, errors.New("TODO: write Wrap")
	}
}
