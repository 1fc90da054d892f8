// loses: success wrapped-errors cap jitter cancel-before-call cancel-during-pause cancel-error on-retry invalid-policy retry-filter
// why: sleeps Delay/Multiplier before the first call; RetryOn matched by substring of the text; no cap or jitter;
// context ignored; no OnRetry or validation; a nil entry of RetryOn panics

package retry

import (
	"context"
	"math"
	"strings"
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
	var data T
	var err error
	for try := 0; try < p.Attempts; try++ {
		nanos := float64(p.Delay) * math.Pow(p.Multiplier, float64(try-1))
		p.Clock.Sleep(time.Duration(nanos))

		data, err = fn(ctx)
		if err == nil {
			return data, nil
		}
		if isFatal(p, err) {
			return data, err
		}
	}
	return data, err
}

func isFatal(p Policy, err error) bool {
	for _, known := range p.RetryOn {
		if strings.Contains(err.Error(), known.Error()) {
			return false
		}
	}
	if p.RetryIf == nil {
		return len(p.RetryOn) != 0
	}
	return !p.RetryIf(err)
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}
