// loses: success clock cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: value of a successful retry is shadowed and lost; time.Sleep; no cap or jitter; context ignored; no OnRetry
// or validation

package retry

import (
	"context"
	"errors"
	"log"
	"slices"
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
	if p.Attempts < 1 {
		p.Attempts = 3
	}
	if p.Delay < 1 {
		p.Delay = time.Second / 2
	}
	if p.Multiplier < 1 {
		p.Multiplier = 2
	}
	page, err := fn(ctx)
	for i := 1; i < p.Attempts && err != nil; i++ {
		if !canRetry(err, p.RetryOn, p.RetryIf) {
			break
		}
		time.Sleep(p.Delay)
		p.Delay = time.Duration(p.Multiplier * float64(p.Delay))
		page, retryErr := fn(ctx)
		log.Println("retry", i, page, retryErr)
		err = retryErr
	}
	return page, err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func canRetry(err error, list []error, pred func(error) bool) bool {
	if pred != nil && pred(err) {
		return true
	}
	if len(list) == 0 {
		return pred == nil
	}
	return slices.ContainsFunc(list, func(e error) bool { return errors.Is(err, e) })
}
