// Functional middleware: Wrap composes one small layer per concern and Do is built on Wrap. Policy
// gains fields, RetryIf is asked by two layers, and the pause is a Clock.WithDeadline context.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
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

	Rand      func() float64 // uniform in [0, 1) and safe for concurrent use; nil means math/rand/v2
	acceptAll bool
}

// round is the state of one run. Each pass through the stack is one attempt.
type round struct {
	ctx   context.Context
	call  func() error
	n     int
	err   error // the last error of fn
	pause time.Duration
}

// A handler reports whether another attempt should follow.
type handler func(*round) bool

type middleware func(handler) handler

func before(f handler) middleware {
	return func(next handler) handler { return func(r *round) bool { return f(r) && next(r) } }
}

func after(f handler) middleware {
	return func(next handler) handler { return func(r *round) bool { return next(r) && f(r) } }
}

func live(r *round) bool { return r.ctx.Err() == nil }

func invoke(r *round) bool {
	r.n++
	r.err = r.call()
	return r.err != nil
}

func (p Policy) filter(r *round) bool {
	return p.acceptAll ||
		slices.ContainsFunc(p.RetryOn, func(e error) bool { return errors.Is(r.err, e) }) ||
		p.RetryIf != nil && p.RetryIf(r.err)
}

func (p Policy) budget(r *round) bool { return r.n < p.Attempts }

func (p Policy) capped(f float64) time.Duration {
	if f >= float64(p.MaxDelay) {
		return p.MaxDelay
	}
	return time.Duration(f)
}

func (p Policy) backoff(r *round) bool {
	r.pause = p.capped(float64(p.Delay) * math.Pow(p.Multiplier, float64(r.n-1)))
	return true
}

func (p Policy) jitter(r *round) bool {
	r.pause = p.capped(float64(r.pause) * (1 + p.Jitter*(2*p.Rand()-1)))
	if r.pause >= 10*time.Millisecond {
		r.pause = r.pause.Truncate(time.Microsecond)
	}
	return true
}

func (p Policy) notify(r *round) bool {
	if p.OnRetry != nil {
		p.OnRetry(r.n, r.err, r.pause)
	}
	return true
}

func (p Policy) sleep(r *round) bool {
	nap, cancel := p.Clock.WithDeadline(context.Background(), p.Clock.Now().Add(r.pause))
	defer cancel()
	select {
	case <-nap.Done():
	case <-r.ctx.Done():
	}
	return true
}

func (p Policy) stack() handler {
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	p.MaxDelay = cmp.Or(p.MaxDelay, max(p.Delay, 30*time.Second))
	p.RetryOn = slices.Clone(p.RetryOn)
	p.acceptAll = len(p.RetryOn) == 0 && p.RetryIf == nil
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.Rand == nil {
		p.Rand = rand.Float64
	}
	h := handler(invoke)
	for _, layer := range []middleware{
		before(live), after(p.filter), after(p.budget), after(live),
		after(p.backoff), after(p.jitter), after(p.filter), after(p.notify), after(p.sleep),
	} {
		h = layer(h)
	}
	return h
}

// Error says why the retries ended.
type Error struct {
	Calls  int
	Causes []error // the last error of fn and the context's error, each if there is one
}

func (e *Error) Error() string { return fmt.Sprintf("retry: gave up after %d calls", e.Calls) }

func (e *Error) Unwrap() []error { return e.Causes }

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	return Wrap(p, func(ctx context.Context, _ struct{}) (T, error) { return fn(ctx) })(ctx, struct{}{})
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	if min(int64(p.Attempts), int64(p.Delay), int64(p.MaxDelay)) < 0 ||
		!(cmp.Or(p.Multiplier, 1) >= 1) || !(p.Jitter >= 0 && p.Jitter <= 1) {
		return func(context.Context, In) (out Out, _ error) { return out, errors.New("retry: invalid policy") }
	}
	attempt := p.stack()
	return func(ctx context.Context, in In) (out Out, _ error) {
		r := &round{ctx: ctx, call: func() (err error) {
			out, err = fn(ctx, in)
			return err
		}}
		for attempt(r) {
		}
		if r.n > 0 && r.err == nil {
			return out, nil
		}
		return out, &Error{r.n, slices.DeleteFunc([]error{r.err, ctx.Err()}, func(e error) bool { return e == nil })}
	}
}
