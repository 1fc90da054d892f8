// Package retry calls a function again, after a growing pause, while it fails.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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

// Error is returned when the retries end without a success.
type Error struct {
	Calls   int
	Last    error // from the function
	Stopped error // from the context
}

func (e *Error) Error() string {
	return fmt.Sprintf("retry: no success in %d calls: %v", e.Calls, errors.Join(e.Unwrap()...))
}

func (e *Error) Unwrap() []error {
	var errs []error
	if e.Last != nil {
		errs = append(errs, e.Last)
	}
	if e.Stopped != nil {
		errs = append(errs, e.Stopped)
	}
	return errs
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var value T
	if err := validate(p); err != nil {
		return value, err
	}
	err := newRunner(p).run(ctx, func(ctx context.Context) (err error) {
		value, err = fn(ctx)
		return err
	})
	return value, err
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	r := newRunner(p)
	return func(ctx context.Context, in In) (Out, error) {
		var out Out
		if err := validate(p); err != nil {
			return out, err
		}
		err := r.run(ctx, func(ctx context.Context) (err error) {
			out, err = fn(ctx, in)
			return err
		})
		return out, err
	}
}

func validate(p Policy) error {
	counts := p.Attempts >= 0 && p.Delay >= 0 && p.MaxDelay >= 0
	growth := p.Multiplier == 0 || p.Multiplier >= 1
	spread := p.Jitter >= 0 && p.Jitter <= 1
	if counts && growth && spread {
		return nil
	}
	return errors.New("retry: invalid policy")
}

// A runner is a Policy made ready for use.
type runner struct {
	attempts int
	first    time.Duration
	ceiling  time.Duration
	growth   float64
	jitter   float64
	matchers []func(error) bool
	notify   func(int, error, time.Duration)
	clock    clock.Clock

	mu  sync.Mutex
	rng *rand.Rand
}

func newRunner(p Policy) *runner {
	r := &runner{
		attempts: cmp.Or(p.Attempts, 3),
		first:    cmp.Or(p.Delay, 500*time.Millisecond),
		ceiling:  cmp.Or(p.MaxDelay, max(p.Delay, 30*time.Second)),
		growth:   cmp.Or(p.Multiplier, 2),
		jitter:   p.Jitter,
		notify:   func(int, error, time.Duration) {},
		clock:    clock.New(),
		rng:      rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
	}
	for _, target := range p.RetryOn {
		r.matchers = append(r.matchers, func(err error) bool { return errors.Is(err, target) })
	}
	if p.RetryIf != nil {
		r.matchers = append(r.matchers, p.RetryIf)
	}
	if p.OnRetry != nil {
		r.notify = p.OnRetry
	}
	if p.Clock != nil {
		r.clock = p.Clock
	}
	return r
}

func (r *runner) run(ctx context.Context, op func(context.Context) error) error {
	failure := &Error{}
	for ctx.Err() == nil {
		err := op(ctx)
		if err == nil {
			return nil
		}
		failure.Calls++
		failure.Last = err
		if failure.Calls >= r.attempts || !r.matches(err) {
			return failure
		}

		pause := r.randomize(r.base(failure.Calls))
		r.notify(failure.Calls, err, pause)
		select {
		case <-r.clock.After(pause):
		case <-ctx.Done():
		}
	}
	failure.Stopped = ctx.Err()
	return failure
}

func (r *runner) matches(err error) bool {
	matched := len(r.matchers) == 0
	for _, match := range r.matchers {
		matched = matched || match(err)
	}
	return matched
}

func (r *runner) base(failures int) time.Duration {
	grown := float64(r.first) * math.Pow(r.growth, float64(failures-1))
	return time.Duration(math.Min(grown, float64(r.ceiling)))
}

func (r *runner) randomize(base time.Duration) time.Duration {
	reach := time.Duration(float64(base) * r.jitter)
	shortest := base - reach
	longest := min(base+reach, r.ceiling)
	return shortest + r.upTo(longest-shortest)
}

func (r *runner) upTo(most time.Duration) time.Duration {
	if most <= 0 {
		return 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Duration(r.rng.Int64N(int64(most)))
}
