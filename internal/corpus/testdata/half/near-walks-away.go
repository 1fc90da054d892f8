// loses: context-flow on-retry invalid-policy
// why: context-flow: returns when the context ends while a call runs (the buffered goroutine ends with fn); on-retry:
// reports a second draw, not the pause; invalid-policy: a negative MaxDelay passes

package retry

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand"
	"slices"
	"time"

	"github.com/benbjohnson/clock"
)

// Policy says which errors to retry, how often and how far apart. An error is
// retried if RetryOn or RetryIf accepts it. With neither set, every error is.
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

type outcome[T any] struct {
	v     T
	err   error
	panic any
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var o outcome[T]
	if p.Attempts < 0 || p.Delay < 0 || !(p.Multiplier == 0 || p.Multiplier >= 1) || !(p.Jitter >= 0 && p.Jitter <= 1) {
		return o.v, errors.New("retry: invalid policy")
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	top := float64(cmp.Or(p.MaxDelay, max(p.Delay, 30*time.Second)))
	pauseFor := func(n int) time.Duration {
		b := min(top, float64(cmp.Or(p.Delay, 500*time.Millisecond))*math.Pow(cmp.Or(p.Multiplier, 2), float64(n-1)))
		return time.Duration(min(top, b*(1+p.Jitter*(2*rand.Float64()-1))))
	}
	for n := 1; ctx.Err() == nil; n++ {
		ch := make(chan outcome[T], 1)
		go func() {
			var r outcome[T]
			defer func() {
				r.panic = recover()
				ch <- r
			}()
			r.v, r.err = fn(ctx)
		}()
		select {
		case o = <-ch:
		case <-ctx.Done():
			continue
		}
		if o.panic != nil {
			panic(o.panic)
		}
		if o.err == nil || n == cmp.Or(p.Attempts, 3) {
			return o.v, o.err
		}
		yes := p.RetryIf == nil && len(p.RetryOn) == 0 || p.RetryIf != nil && p.RetryIf(o.err)
		if !yes && !slices.ContainsFunc(p.RetryOn, func(e error) bool { return errors.Is(o.err, e) }) {
			return o.v, o.err
		}
		if p.OnRetry != nil {
			p.OnRetry(n, o.err, pauseFor(n))
		}
		select {
		case <-p.Clock.After(pauseFor(n)):
		case <-ctx.Done():
		}
	}
	return o.v, errors.Join(o.err, ctx.Err())
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(running context.Context) (Out, error) { return fn(running, in) })
	}
}
