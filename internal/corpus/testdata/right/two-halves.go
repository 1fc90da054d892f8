// Waits each pause out in two halves, on timers that it pools when the clock is the real one.
// Its generator is shared, locked, and seeded at start-up from whole seconds.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math/rand"
	"sync"
	"time"

	"github.com/benbjohnson/clock"
)

type Timing struct {
	Delay, MaxDelay    time.Duration
	Multiplier, Jitter float64
}

type Predicate func(error) bool

type Policy struct {
	Timing
	Attempts int
	RetryOn  []error
	RetryIf  Predicate
	OnRetry  func(attempt int, err error, pause time.Duration)
	Clock    clock.Clock
}

type Operation[T any] func(context.Context) (T, error)

var (
	mu     sync.Mutex
	source = rand.New(rand.NewSource(time.Now().Unix()))
	timers sync.Pool
)

func draw() float64 {
	mu.Lock()
	defer mu.Unlock()
	return 2*source.Float64() - 1
}

func or[T comparable](value, otherwise T) T {
	if value == *new(T) {
		return otherwise
	}
	return value
}

func (p Policy) wait(ctx context.Context, d time.Duration) {
	var fired <-chan time.Time
	if p.Clock != nil {
		fired = p.Clock.After(d)
	} else {
		timer, pooled := timers.Get().(*time.Timer)
		if !pooled {
			timer = time.NewTimer(0)
		}
		timer.Reset(d)
		defer timers.Put(timer)
		fired = timer.C
	}
	select {
	case <-fired:
	case <-ctx.Done():
	}
}

func (p Policy) wants(err error) bool {
	wanted := len(p.RetryOn) == 0 && p.RetryIf == nil || p.RetryIf != nil && p.RetryIf(err)
	for _, target := range p.RetryOn {
		wanted = wanted || errors.Is(err, target)
	}
	return wanted
}

func Do[T any](ctx context.Context, p Policy, fn Operation[T]) (value T, err error) {
	growth := or(p.Multiplier, 2)
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 || !(growth >= 1) || !(p.Jitter >= 0 && p.Jitter <= 1) {
		return value, errors.New("bad policy")
	}
	limit := or(p.MaxDelay, 30*time.Second)
	base := min(float64(or(p.Delay, 500*time.Millisecond)), float64(limit))
	for n := 1; ctx.Err() == nil; n++ {
		if value, err = fn(ctx); err == nil {
			return value, nil
		}
		if !p.wants(err) || n == or(p.Attempts, 3) {
			return value, errors.Join(fmt.Errorf("gave up after %d: %w", n, err), ctx.Err())
		}
		pause := min(time.Duration(base*(1+p.Jitter*draw())), limit)
		if p.OnRetry != nil && ctx.Err() == nil {
			p.OnRetry(n, err, pause)
		}
		p.wait(ctx, pause/2)
		p.wait(ctx, pause-pause/2)
		base = min(base*growth, float64(limit))
	}
	return value, errors.Join(ctx.Err(), err)
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
