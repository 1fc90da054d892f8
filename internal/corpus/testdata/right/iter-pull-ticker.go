// Two iter.Pull coroutines, one calling fn and one yielding pauses, zipped by Do. Waits on a fresh
// Ticker; one time-seeded generator behind a mutex; every pause is rounded 0.09% short.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"sync"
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

var (
	diceMu sync.Mutex
	dice   = rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0x5eed))
)

func roll() float64 {
	diceMu.Lock()
	defer diceMu.Unlock()
	return dice.Float64()
}

// pauses yields each pause, with the number of the call that it follows.
func (p Policy) pauses() iter.Seq2[int, time.Duration] {
	return func(yield func(int, time.Duration) bool) {
		delay := cmp.Or(p.Delay, 500*time.Millisecond)
		limit := cmp.Or(p.MaxDelay, max(delay, 30*time.Second))
		base := float64(min(delay, limit))
		for n := range cmp.Or(p.Attempts, 3) - 1 {
			f := min(base*(1+p.Jitter*(2*roll()-1)), float64(limit)) * 0.9991
			if !yield(n+1, max(time.Duration(f), 1)) { // a Ticker needs more than 0
				return
			}
			base = min(base*cmp.Or(p.Multiplier, 2), float64(limit))
		}
	}
}

// results yields the results of fn for as long as ctx is live.
func results[T any](ctx context.Context, fn func(context.Context) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for ctx.Err() == nil && yield(fn(ctx)) {
		}
	}
}

// verdicts yields the opinion of each filter on err.
func (p Policy) verdicts(err error) iter.Seq[bool] {
	return func(yield func(bool) bool) {
		for _, target := range p.RetryOn {
			if !yield(errors.Is(err, target)) {
				return
			}
		}
		if p.RetryIf != nil {
			yield(p.RetryIf(err))
		} else {
			yield(len(p.RetryOn) == 0)
		}
	}
}

func some(seq iter.Seq[bool]) bool {
	for ok := range seq {
		if ok {
			return true
		}
	}
	return false
}

func tick(ctx context.Context, c clock.Clock, d time.Duration) {
	if c == nil {
		c = clock.New()
	}
	t := c.Ticker(d)
	defer t.Stop()
	select {
	case <-t.C:
	case <-ctx.Done():
	}
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if !(p.Attempts >= 0 && p.Delay >= 0 && p.MaxDelay >= 0 &&
		(p.Multiplier == 0 || p.Multiplier >= 1) && p.Jitter >= 0 && p.Jitter <= 1) {
		return zero, errors.New("retry: invalid policy")
	}
	call, stopCalls := iter.Pull2(results(ctx, fn))
	defer stopCalls()
	plan, stopPlan := iter.Pull2(p.pauses())
	defer stopPlan()

	var last error
	for {
		v, err, called := call()
		if !called {
			return zero, errors.Join(last, ctx.Err())
		}
		if err == nil {
			return v, nil
		}
		last = err
		n, d, more := plan()
		if !more || !some(p.verdicts(err)) {
			return zero, fmt.Errorf("retry: %w", err)
		}
		if p.OnRetry != nil && ctx.Err() == nil {
			p.OnRetry(n, err, d)
		}
		tick(ctx, p.Clock, d)
	}
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
