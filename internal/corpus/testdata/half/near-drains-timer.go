// loses: retry-filter cancel-during-pause
// why: an empty RetryOn that is not nil retries nothing; on cancellation it drains the timer without stopping it
// and so waits out the pause

package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"slices"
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

func (p Policy) allows(err error) bool {
	if p.RetryOn == nil && p.RetryIf == nil {
		return true
	}
	listed := slices.ContainsFunc(p.RetryOn, func(target error) bool { return errors.Is(err, target) })
	return listed || p.RetryIf != nil && p.RetryIf(err)
}

func (p Policy) sleep(ctx context.Context, d time.Duration) error {
	t := p.Clock.Timer(d)
	defer t.Stop()
	select {
	case <-t.C:
	case <-ctx.Done():
		<-t.C
	}
	return ctx.Err()
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if err := cmp.Or(validate(p), ctx.Err()); err != nil {
		return zero, err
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
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if p.MaxDelay == 0 {
		p.MaxDelay = max(30*time.Second, p.Delay)
	}
	for n := 1; ; n++ {
		v, err := fn(ctx)
		if err == nil {
			return v, nil
		}
		if n == p.Attempts || !p.allows(err) {
			return zero, err
		}
		d := pauseFor(p, n)
		if p.OnRetry != nil {
			p.OnRetry(n, err, d)
		}
		if stop := p.sleep(ctx, d); stop != nil {
			return zero, errors.Join(err, stop)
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

func validate(p Policy) error {
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 {
		return errors.New("retry: negative value in policy")
	}
	if math.IsNaN(p.Multiplier) || (p.Multiplier != 0 && p.Multiplier < 1) {
		return fmt.Errorf("retry: bad multiplier %v", p.Multiplier)
	}
	if math.IsNaN(p.Jitter) || p.Jitter < 0 || p.Jitter > 1 {
		return fmt.Errorf("retry: bad jitter %v", p.Jitter)
	}
	return nil
}

func pauseFor(p Policy, n int) time.Duration {
	limit := float64(p.MaxDelay)
	base := min(float64(p.Delay)*math.Pow(p.Multiplier, float64(n-1)), limit)
	return time.Duration(min(base*(1+p.Jitter*(2*rand.Float64()-1)), limit))
}
