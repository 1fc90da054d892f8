// Callback-driven: each retry runs inside Clock.AfterFunc, racing context.AfterFunc for an atomic
// flag, while Do only waits for a continuation that returns, panics or exits on its own goroutine.
package retry

import (
	"cmp"
	"context"
	"errors"
	"math/rand"
	"runtime"
	"sync/atomic"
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

type chain[T any] struct {
	ctx context.Context
	p   Policy
	fn  func(context.Context) (T, error)
	end chan func() (T, error) // gets exactly one continuation
}

func (c *chain[T]) finish(v T, err error) {
	c.end <- func() (T, error) { return v, err }
}

// invoke calls fn and passes the result to then, or its panic to the caller of Do.
func (c *chain[T]) invoke(then func(T, error)) {
	returned := false
	defer func() {
		if returned {
			return
		}
		r := recover()
		c.end <- func() (T, error) {
			if r == nil {
				runtime.Goexit()
			}
			panic(r)
		}
	}()
	v, err := c.fn(c.ctx)
	returned = true
	then(v, err)
}

func (c *chain[T]) attempt(n int, base float64, last error) {
	if err := c.ctx.Err(); err != nil {
		c.finish(*new(T), errors.Join(last, err, context.Cause(c.ctx)))
		return
	}
	c.invoke(func(v T, err error) {
		if err == nil || n == c.p.Attempts || !c.retryable(err) {
			c.finish(v, err)
			return
		}
		limit := float64(c.p.MaxDelay)
		base = min(base, limit)
		d := c.p.MaxDelay
		if f := base * (1 - c.p.Jitter + 2*c.p.Jitter*rand.Float64()); f < limit {
			d = time.Duration(f)
		}
		if c.p.OnRetry != nil {
			c.p.OnRetry(n, err, d)
		}
		c.after(d, func() { c.attempt(n+1, base*c.p.Multiplier, err) })
	})
}

// after runs next once, when d is over or the context ends. It leaves a losing timer unstopped.
func (c *chain[T]) after(d time.Duration, next func()) {
	var taken atomic.Bool
	once := func() {
		if !taken.Swap(true) {
			next()
		}
	}
	unwatch := context.AfterFunc(c.ctx, once)
	c.p.Clock.AfterFunc(d, func() {
		unwatch()
		once()
	})
}

func (c *chain[T]) retryable(err error) bool {
	for _, target := range c.p.RetryOn {
		if errors.Is(err, target) {
			return true
		}
	}
	if c.p.RetryIf != nil {
		return c.p.RetryIf(err)
	}
	return len(c.p.RetryOn) == 0
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	p.MaxDelay = cmp.Or(p.MaxDelay, max(p.Delay, 30*time.Second))
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if !(p.Attempts > 0 && p.Delay > 0 && p.MaxDelay > 0 && p.Multiplier >= 1 && p.Jitter >= 0 && p.Jitter <= 1) {
		return *new(T), errors.New("retry: invalid policy")
	}
	c := &chain[T]{ctx: ctx, p: p, fn: fn, end: make(chan func() (T, error), 1)}
	c.attempt(1, float64(p.Delay), nil)
	return (<-c.end)()
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
