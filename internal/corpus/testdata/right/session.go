// Package retry calls a function again, after a growing pause, while it fails.
package retry

import (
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
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	s := &session[T]{policy: p, fn: fn}
	return s.start(ctx)
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		s := &session[Out]{policy: p}
		s.fn = func(ctx context.Context) (Out, error) { return fn(ctx, in) }
		return s.start(ctx)
	}
}

type state int

const (
	calling state = iota
	pausing
	cancelled
	finished
)

// A session takes a function from its first call to its last.
type session[T any] struct {
	policy Policy
	fn     func(context.Context) (T, error)

	calls int
	value T
	err   error
}

func (s *session[T]) start(ctx context.Context) (T, error) {
	if err := verify(s.policy); err != nil {
		return s.value, err
	}
	complete(&s.policy)

	next := calling
	for next != finished {
		switch next {
		case calling:
			next = s.call(ctx)
		case pausing:
			next = s.pause(ctx)
		case cancelled:
			s.err = errors.Join(s.err, ctx.Err())
			next = finished
		}
	}
	return s.value, s.err
}

func (s *session[T]) call(ctx context.Context) state {
	if ctx.Err() != nil {
		return cancelled
	}
	s.calls++
	s.value, s.err = s.invoke(ctx)
	switch {
	case s.err == nil:
		return finished
	case s.calls >= s.policy.Attempts:
		return finished
	case permanent(s.policy, s.err):
		return finished
	}
	return pausing
}

// invoke gives fn a context of its own, so that nothing it starts outlives the call.
func (s *session[T]) invoke(ctx context.Context) (value T, err error) {
	callCtx, release := context.WithCancel(ctx)
	defer release()
	return s.fn(callCtx)
}

func (s *session[T]) pause(ctx context.Context) state {
	length := pauseAfter(s.policy, s.calls)
	if hook := s.policy.OnRetry; hook != nil {
		hook(s.calls, s.err, length)
	}

	wake := make(chan struct{}, 2)
	ring := func() { wake <- struct{}{} }
	alarm := s.policy.Clock.AfterFunc(length, ring)
	defer alarm.Stop()
	unwatch := context.AfterFunc(ctx, ring)
	defer unwatch()
	<-wake
	return calling
}

func permanent(p Policy, err error) bool {
	if p.RetryIf != nil && p.RetryIf(err) {
		return false
	}
	if len(p.RetryOn) == 0 {
		return p.RetryIf != nil
	}
	return !slices.ContainsFunc(p.RetryOn, func(known error) bool {
		return errors.Is(err, known)
	})
}

func pauseAfter(p Policy, calls int) time.Duration {
	seconds := p.Delay.Seconds() * math.Pow(p.Multiplier, float64(calls-1))
	seconds = math.Min(seconds, p.MaxDelay.Seconds())
	if p.Jitter > 0 {
		seconds += seconds * p.Jitter * (rand.Float64()*2 - 1)
	}
	return min(time.Duration(math.Round(seconds*1e9)), p.MaxDelay)
}

func verify(p Policy) error {
	if p.Attempts < 0 {
		return fmt.Errorf("retry: Attempts is %d", p.Attempts)
	}
	if p.Delay < 0 || p.MaxDelay < 0 {
		return fmt.Errorf("retry: Delay is %v and MaxDelay is %v", p.Delay, p.MaxDelay)
	}
	if p.Multiplier != 0 && !within(p.Multiplier, 1, math.Inf(1)) {
		return fmt.Errorf("retry: Multiplier is %v", p.Multiplier)
	}
	if !within(p.Jitter, 0, 1) {
		return fmt.Errorf("retry: Jitter is %v", p.Jitter)
	}
	return nil
}

func within(x, low, high float64) bool {
	return low <= x && x <= high
}

func complete(p *Policy) {
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.Attempts == 0 {
		p.Attempts = 3
	}
	if p.Delay == 0 {
		p.Delay = 500 * time.Millisecond
	}
	if p.Multiplier == 0 {
		p.Multiplier = 2
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(p.Delay, 30*time.Second)
	}
}
