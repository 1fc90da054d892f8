// loses: last-error jitter context-flow on-retry invalid-policy
// why: error list has no Unwrap; jitter spreads only half as wide; context errors from fn are never retried;
// OnRetry also runs after the last failure; no validation

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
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

type Error []error

func (e Error) Error() string {
	lines := make([]string, len(e))
	for i, err := range e {
		lines[i] = fmt.Sprintf("#%d: %s", i+1, err)
	}
	return "All attempts fail:\n" + strings.Join(lines, "\n")
}

func IsRecoverable(err error) bool {
	return !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

func BackOffDelay(n int, p Policy) time.Duration {
	ceiling := float64(cmp.Or(p.MaxDelay, 30*time.Second))
	d := math.Min(float64(p.Delay)*math.Pow(p.Multiplier, float64(n)), ceiling)
	d *= 1 + p.Jitter*(rand.Float64()-0.5)
	return time.Duration(math.Min(d, ceiling))
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var emptyT T
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if err := ctx.Err(); err != nil {
		return emptyT, err
	}
	var errorLog Error
	for n := 0; ; n++ {
		t, err := fn(ctx)
		if err == nil {
			return t, nil
		}
		if !IsRecoverable(err) || !retryable(p, err) {
			return emptyT, errors.Join(err, ctx.Err())
		}
		errorLog = append(errorLog, err)
		d := BackOffDelay(n, p)
		if p.OnRetry != nil {
			p.OnRetry(n+1, err, d)
		}
		if n >= p.Attempts-1 {
			return emptyT, errorLog
		}
		select {
		case <-p.Clock.After(d):
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return emptyT, errors.Join(err, ctx.Err())
		}
	}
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
