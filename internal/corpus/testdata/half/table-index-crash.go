// loses: wrapped-errors jitter cancel-before-call on-retry invalid-policy attempts
// why: walks Unwrap by hand with ==; table of 64 pauses is indexed out of range in long runs; Jitter ignored; no
// context check before a call; no OnRetry; only negative Attempts is rejected; that crash needs only many attempts,
// not the cap

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

const maxSteps = 64

func pauses(p Policy) (table [maxSteps]time.Duration) {
	d := p.Delay
	for i := range table {
		d = min(d, p.MaxDelay)
		table[i] = d
		d = time.Duration(float64(d) * p.Multiplier)
	}
	return table
}

func transient(p Policy, err error) bool {
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		for _, want := range p.RetryOn {
			if cause == want {
				return true
			}
		}
	}
	if p.RetryIf != nil {
		return p.RetryIf(err)
	}
	return len(p.RetryOn) == 0
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if p.Attempts < 0 {
		return zero, errors.New("attempts must be positive")
	}
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, 500*time.Millisecond)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	table := pauses(p)
	for i := 0; ; i++ {
		v, err := fn(ctx)
		if err == nil || i == p.Attempts-1 || !transient(p, err) {
			return v, err
		}
		select {
		case <-ctx.Done():
			return zero, fmt.Errorf("%w, after %w", ctx.Err(), err)
		case <-p.Clock.After(table[i]):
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
