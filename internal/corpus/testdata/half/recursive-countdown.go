// loses: wrapped-errors wrap defaults cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy
// why: RetryOn compared with ==; Wrap is the stub; zero Attempts counts down past zero and retries for ever; no cap
// or jitter; context ignored; no OnRetry or validation

package retry

import (
	"context"
	"errors"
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
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.Delay == 0 {
		p.Delay = 500 * time.Millisecond
	}
	if p.Multiplier == 0 {
		p.Multiplier = 2
	}
	v, err := fn(ctx)
	if err == nil || p.Attempts == 1 || !p.wants(err) {
		return v, err
	}
	<-p.Clock.After(p.Delay)
	p.Attempts--
	p.Delay = time.Duration(float64(p.Delay) * p.Multiplier)
	return Do(ctx, p, fn)
}

func (p Policy) wants(err error) bool {
	if slices.Contains(p.RetryOn, err) {
		return true
	}
	if p.RetryIf != nil {
		return p.RetryIf(err)
	}
	return len(p.RetryOn) == 0
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		var zero Out
		return zero, errors.New("TODO: write Wrap")
	}
}
