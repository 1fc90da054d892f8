// loses: cap jitter cancel-error on-retry invalid-policy
// why: Pow overflows the Duration before the cap; Int63n(0) when the jitter window is under 1ns; cancellation
// formats the last error with %v; OnRetry counts from 0; no validation

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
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

func backoff(p Policy, i int) time.Duration {
	d := p.Delay
	if i > 0 {
		d = time.Duration(float64(d) * math.Pow(p.Multiplier, float64(i)))
	}
	if d > p.MaxDelay {
		d = p.MaxDelay
	}
	if p.Jitter > 0 {
		spread := int64(float64(d) * p.Jitter)
		d += time.Duration(rand.Int63n(2*spread) - spread)
	}
	return min(d, p.MaxDelay)
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	var zero T
	var err error
	for i := 0; i < p.Attempts; i++ {
		if ctx.Err() != nil {
			return zero, fmt.Errorf("%w (last error: %v)", ctx.Err(), err)
		}
		var v T
		if v, err = fn(ctx); err == nil {
			return v, nil
		}
		if i == p.Attempts-1 || !canRetry(err, p.RetryOn, p.RetryIf) {
			break
		}
		d := backoff(p, i)
		if p.OnRetry != nil {
			p.OnRetry(i, err, d)
		}
		t := p.Clock.Timer(d)
		select {
		case <-t.C:
		case <-ctx.Done():
			t.Stop()
		}
	}
	return zero, err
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
