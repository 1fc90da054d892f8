// loses: wrapped-errors last-error defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: RetryOn compared by reflect type and text; last error flattened with %v; nil Clock crashes; no cap or
// jitter; context ignored; no OnRetry or validation

package retry

import (
	"context"
	"fmt"
	"log"
	"reflect"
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

func isinstance(err error, exceptions []error) bool {
	for _, e := range exceptions {
		if reflect.TypeOf(e) == reflect.TypeOf(err) && e.Error() == err.Error() {
			return true
		}
	}
	return false
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var none T
	tries, delay, backoff := p.Attempts, p.Delay.Seconds(), p.Multiplier
	if tries == 0 {
		tries = 3
	}
	if delay == 0 {
		delay = 0.5
	}
	if backoff == 0 {
		backoff = 2
	}
	catchAll := len(p.RetryOn) == 0 && p.RetryIf == nil
	for {
		ret, err := fn(ctx)
		if err == nil {
			return ret, nil
		}
		if !catchAll && !isinstance(err, p.RetryOn) && (p.RetryIf == nil || !p.RetryIf(err)) {
			return none, err
		}
		tries -= 1
		if tries <= 0 {
			return none, fmt.Errorf("max retries exceeded: %v", err)
		}
		log.Printf("%v, retrying in %.1f seconds...", err, delay)
		p.Clock.Sleep(time.Duration(delay * float64(time.Second)))
		delay *= backoff
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}
