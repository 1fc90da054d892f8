// loses: defaults jitter concurrency retry-filter
// why: Multiplier defaults only together with Delay; one jitter factor is drawn per Do; nil entries are removed
// from RetryOn and the slice is sorted in place; a RetryOn of one nil entry is taken for an empty one

package retry

import (
	"cmp"
	"context"
	"errors"
	"math/rand"
	"slices"
	"strings"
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

func prepare(p Policy) Policy {
	if p.Attempts == 0 {
		p.Attempts = 3
	}
	if p.Delay == 0 {
		p.Delay = 500 * time.Millisecond
		p.Multiplier = cmp.Or(p.Multiplier, 2)
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	p.RetryOn = slices.DeleteFunc(p.RetryOn, func(e error) bool { return e == nil })
	slices.SortFunc(p.RetryOn, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return p
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if !p.valid() {
		return zero, ErrInvalidPolicy
	}
	p = prepare(p)
	limit := float64(p.MaxDelay)
	skew := 1 + p.Jitter*(2*rand.Float64()-1)
	var last error
	for n, base := 1, min(float64(p.Delay), limit); ctx.Err() == nil; n, base = n+1, min(base*p.Multiplier, limit) {
		v, err := fn(ctx)
		if err == nil || n == p.Attempts || !p.shouldRetry(err) {
			return v, err
		}
		last = err
		d := time.Duration(min(base*skew, limit))
		if p.OnRetry != nil {
			p.OnRetry(n, err, d)
		}
		wait(ctx, p.Clock, d)
	}
	return zero, errors.Join(last, ctx.Err())
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func (p Policy) shouldRetry(err error) bool {
	for _, e := range p.RetryOn {
		if errors.Is(err, e) {
			return true
		}
	}
	if p.RetryIf != nil {
		return p.RetryIf(err)
	}
	return len(p.RetryOn) == 0
}

var ErrInvalidPolicy = errors.New("retry: invalid policy")

func (p Policy) valid() bool {
	return p.Attempts >= 0 && p.Delay >= 0 && p.MaxDelay >= 0 &&
		(p.Multiplier == 0 || p.Multiplier >= 1) &&
		p.Jitter >= 0 && p.Jitter <= 1
}

func wait(ctx context.Context, c clock.Clock, d time.Duration) {
	t := c.Timer(d)
	defer t.Stop()
	select {
	case <-t.C:
	case <-ctx.Done():
	}
}
