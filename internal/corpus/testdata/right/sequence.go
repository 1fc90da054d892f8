// Package retry calls a function again, after a growing pause, while it fails.
package retry

import (
	"context"
	"errors"
	"fmt"
	"iter"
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

// ErrPolicy is returned for a Policy that makes no sense.
var ErrPolicy = errors.New("retry: invalid policy")

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var value T
	if err := p.prepare(); err != nil {
		return value, err
	}
	if err := ctx.Err(); err != nil {
		return value, err
	}

	value, err := fn(ctx)
	if err == nil {
		return value, nil
	}
	failures := history{err}
	for n, pause := range p.pauses() {
		if !p.transient(err) {
			break
		}
		if p.OnRetry != nil {
			p.OnRetry(n, err, pause)
		}
		if stop := wait(ctx, p.Clock, pause); stop != nil {
			return value, fmt.Errorf("%w: %w", stop, failures.summary())
		}
		value, err = fn(ctx)
		if err == nil {
			return value, nil
		}
		failures.add(err)
	}
	return value, failures.summary()
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, bind(fn, in))
	}
}

func bind[In, Out any](fn func(context.Context, In) (Out, error), in In) func(context.Context) (Out, error) {
	return func(ctx context.Context) (Out, error) { return fn(ctx, in) }
}

func (p *Policy) prepare() error {
	fill(&p.Attempts, 3)
	fill(&p.Delay, time.Second/2)
	fill(&p.Multiplier, 2)
	fill(&p.MaxDelay, max(p.Delay, time.Minute/2))
	fill(&p.Clock, clock.New())

	if p.Attempts < 0 || min(p.Delay, p.MaxDelay) < 0 {
		return fmt.Errorf("%w: a negative count or time", ErrPolicy)
	}
	if !(p.Multiplier >= 1) {
		return fmt.Errorf("%w: Multiplier %v", ErrPolicy, p.Multiplier)
	}
	if !(0 <= p.Jitter && p.Jitter <= 1) {
		return fmt.Errorf("%w: Jitter %v", ErrPolicy, p.Jitter)
	}
	return nil
}

func fill[V comparable](field *V, fallback V) {
	var unset V
	if *field == unset {
		*field = fallback
	}
}

func (p *Policy) transient(err error) bool {
	listed := slices.ContainsFunc(p.RetryOn, func(entry error) bool { return errors.Is(err, entry) })
	if p.RetryIf == nil {
		return listed || len(p.RetryOn) == 0
	}
	return listed || p.RetryIf(err)
}

// pauses yields each pause with its number.
func (p *Policy) pauses() iter.Seq2[int, time.Duration] {
	return func(yield func(int, time.Duration) bool) {
		top := float64(p.MaxDelay)
		base := float64(p.Delay)
		for n := 1; n < p.Attempts; n++ {
			base = min(base, top)
			shaken := base * p.noise()
			if !yield(n, time.Duration(min(shaken, top))) {
				return
			}
			base *= p.Multiplier
		}
	}
}

func (p *Policy) noise() float64 {
	return 1 - p.Jitter + 2*p.Jitter*rand.Float64()
}

func wait(ctx context.Context, c clock.Clock, pause time.Duration) error {
	t := c.Timer(pause)
	select {
	case <-t.C:
	case <-ctx.Done():
		t.Stop()
	}
	return ctx.Err()
}

// A history is a few of the errors so far, for the final report.
type history []error

const historySize = 5

func (h *history) add(err error) {
	*h = slices.Insert(*h, 0, err)
	if len(*h) > historySize {
		*h = (*h)[:historySize]
	}
}

func (h history) summary() error {
	if len(h) == 1 {
		return h[0]
	}
	return errors.Join(h...)
}
