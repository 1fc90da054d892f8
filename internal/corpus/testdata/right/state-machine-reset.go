// A state machine around one timer, made up front, stopped and Reset; narrowed jitter window;
// gives up early before a deadline; returns the last value and every error, newest first.
package retry

import (
	"cmp"
	"context"
	"errors"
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

type state int

const (
	validating state = iota
	guarding
	calling
	judging
	planning
	pausing
	failed
	succeeded
)

var errPolicy = errors.New("retry: invalid policy")

type machine[T any] struct {
	Policy
	fn      func(context.Context) (T, error)
	timer   *clock.Timer
	base    float64
	pause   time.Duration
	value   T
	history []error // oldest first
	reason  error   // what ended the run, if fn did not
}

func (m *machine[T]) step(ctx context.Context, s state) state {
	switch s {
	case validating:
		if m.Attempts < 0 || min(m.Delay, m.MaxDelay) < 0 ||
			!(m.Multiplier == 0 || m.Multiplier >= 1) || !(0 <= m.Jitter && m.Jitter <= 1) {
			m.reason = errPolicy
			return failed
		}
		m.Attempts = cmp.Or(m.Attempts, 3)
		m.Delay = cmp.Or(m.Delay, 500*time.Millisecond)
		m.Multiplier = cmp.Or(m.Multiplier, 2)
		m.MaxDelay = cmp.Or(m.MaxDelay, max(30*time.Second, m.Delay))
		if m.Clock == nil {
			m.Clock = clock.New()
		}
		m.base = float64(min(m.Delay, m.MaxDelay))
		m.timer = m.Clock.Timer(time.Hour)
		m.timer.Stop()
		return guarding

	case guarding:
		if m.reason = ctx.Err(); m.reason != nil {
			return failed
		}
		return calling

	case calling:
		var err error
		if m.value, err = m.fn(ctx); err == nil {
			return succeeded
		}
		m.history = append(m.history, err)
		return judging

	case judging:
		if m.reason = ctx.Err(); m.reason != nil || !m.retryable(m.last()) || len(m.history) == m.Attempts {
			return failed
		}
		return planning

	case planning:
		limit := float64(m.MaxDelay)
		lo, hi := m.base*(1-m.Jitter), min(m.base*(1+m.Jitter), limit)
		m.pause = m.MaxDelay
		if f := lo + (hi-lo)*rand.Float64(); f < limit {
			m.pause = time.Duration(f)
		}
		m.base = min(m.base*m.Multiplier, limit)
		if deadline, ok := ctx.Deadline(); ok && m.pause > m.Clock.Until(deadline) {
			m.reason = cmp.Or(ctx.Err(), context.DeadlineExceeded)
			return failed
		}
		return pausing

	case pausing:
		m.timer.Reset(m.pause)
		if m.OnRetry != nil {
			m.OnRetry(len(m.history), m.last(), m.pause)
		}
		select {
		case <-m.timer.C:
		case <-ctx.Done():
			m.timer.Stop()
		}
		return guarding
	}
	return s
}

func (m *machine[T]) last() error { return m.history[len(m.history)-1] }

func (m *machine[T]) retryable(err error) bool {
	if m.RetryIf == nil && len(m.RetryOn) == 0 {
		return true
	}
	return m.RetryIf != nil && m.RetryIf(err) ||
		slices.ContainsFunc(m.RetryOn, func(e error) bool { return errors.Is(err, e) })
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	m := machine[T]{Policy: p, fn: fn}
	s := validating
	for s != failed && s != succeeded {
		s = m.step(ctx, s)
	}
	if s == succeeded {
		return m.value, nil
	}
	slices.Reverse(m.history)
	return m.value, errors.Join(append(m.history, m.reason)...)
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
