// A prepared plan, math.Pow, AfterFunc, narrowed window, all errors newest first.
package retry

import (
	"cmp"
	"context"
	"errors"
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

type plan struct {
	Policy
	invalid bool
}

func newPlan(p Policy) *plan {
	invalid := min(p.Delay, p.MaxDelay) < 0 || p.Attempts < 0 ||
		math.IsNaN(p.Multiplier) || (p.Multiplier < 1 && p.Multiplier != 0) ||
		math.IsNaN(p.Jitter) || p.Jitter < 0 || p.Jitter > 1
	p.Attempts = cmp.Or(p.Attempts, 3)
	p.Delay = cmp.Or(p.Delay, time.Second/2)
	p.Multiplier = cmp.Or(p.Multiplier, 2)
	p.MaxDelay = cmp.Or(p.MaxDelay, max(p.Delay, 30*time.Second))
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	return &plan{Policy: p, invalid: invalid}
}

func (p *plan) accepts(err error) bool {
	if p.RetryIf != nil {
		if p.RetryIf(err) {
			return true
		}
	} else if len(p.RetryOn) == 0 {
		return true
	}
	return slices.ContainsFunc(p.RetryOn, func(e error) bool { return errors.Is(err, e) })
}

func (p *plan) pause(n int) time.Duration {
	top := float64(p.MaxDelay)
	raw := float64(p.Delay) * math.Pow(p.Multiplier, float64(n-1))
	base := math.Min(raw, top)
	lo, hi := base*(1-p.Jitter), math.Min(base*(1+p.Jitter), top)
	d := lo + rand.Float64()*(hi-lo)
	if d >= top {
		return p.MaxDelay
	}
	return time.Duration(d)
}

func (p *plan) wait(ctx context.Context, d time.Duration) error {
	over := make(chan struct{})
	t := p.Clock.AfterFunc(d, func() { close(over) })
	select {
	case <-ctx.Done():
		t.Stop()
	case <-over:
	}
	return ctx.Err()
}

// failure holds the errors of a run, the newest first.
type failure struct{ errs []error }

func (f *failure) Error() string   { return "retry: " + f.errs[0].Error() }
func (f *failure) Unwrap() []error { return f.errs }

func run[T any](ctx context.Context, p *plan, fn func(context.Context) (T, error)) (v T, err error) {
	if p.invalid {
		return v, errors.New("retry: invalid policy")
	}
	if err := ctx.Err(); err != nil {
		return v, err
	}
	var errs []error
	for i := range p.Attempts {
		if v, err = fn(ctx); err == nil {
			return v, nil
		}
		errs = slices.Insert(errs, 0, err)
		if i == p.Attempts-1 || !p.accepts(err) {
			break
		}
		d := p.pause(i + 1)
		if p.OnRetry != nil {
			p.OnRetry(i+1, err, d)
		}
		if cerr := p.wait(ctx, d); cerr != nil {
			return v, &failure{append(errs, cerr)}
		}
	}
	return v, &failure{errs}
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	return run(ctx, newPlan(p), fn)
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	pl := newPlan(p)
	return func(ctx context.Context, in In) (Out, error) {
		return run(ctx, pl, func(c context.Context) (Out, error) { return fn(c, in) })
	}
}
