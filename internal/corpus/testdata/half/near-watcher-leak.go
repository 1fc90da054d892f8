// loses: goroutines panics
// why: watcher goroutine waits for the context even after the pause is over; panic is raised again as a string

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

func pause(ctx context.Context, c clock.Clock, d time.Duration) {
	t := c.Timer(d)
	cancelled := make(chan struct{})
	go func() {
		<-ctx.Done()
		close(cancelled)
	}()
	select {
	case <-t.C:
	case <-cancelled:
		t.Stop()
	}
}

func call[T any](ctx context.Context, n int, fn func(context.Context) (T, error)) (T, error) {
	defer func() {
		if r := recover(); r != nil {
			panic(fmt.Sprintf("retry: attempt %d panicked: %v", n, r))
		}
	}()
	return fn(ctx)
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var v T
	err := validate(p)
	if err != nil {
		return v, err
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
	for n := 1; ctx.Err() == nil; n++ {
		v, err = call(ctx, n, fn)
		if err == nil || n == p.Attempts || !canRetry(err, p.RetryOn, p.RetryIf) {
			return v, err
		}
		d := pauseFor(p, n)
		if p.OnRetry != nil {
			p.OnRetry(n, err, d)
		}
		pause(ctx, p.Clock, d)
	}
	return v, errors.Join(err, ctx.Err())
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) {
			return fn(ctx, in)
		})
	}
}

func canRetry(err error, list []error, pred func(error) bool) bool {
	if pred != nil && pred(err) {
		return true
	}
	if len(list) == 0 {
		return pred == nil
	}
	return slices.ContainsFunc(list, func(e error) bool { return errors.Is(err, e) })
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
