// loses: wrap jitter cancel-during-pause concurrency invalid-policy
// why: Wrap shares one retrier whose delay is never reset; it holds a mutex across the whole call; full jitter from
// 0 to the base; Sleep cannot be interrupted; no validation

package retry

import (
	"context"
	"errors"
	"math/rand"
	"sync"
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

type retrier struct {
	Policy
	next time.Duration
}

func newRetrier(p Policy) *retrier {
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
	return &retrier{Policy: p, next: min(p.Delay, p.MaxDelay)}
}

func (r *retrier) run(ctx context.Context, op func() error) error {
	var err error
	for n := 1; ctx.Err() == nil; n++ {
		err = op()
		if err == nil || n >= r.Attempts || !r.shouldRetry(err) {
			return err
		}
		d := r.next
		r.next = min(time.Duration(float64(d)*r.Multiplier), r.MaxDelay)
		if r.Jitter > 0 {
			d = time.Duration(rand.Float64() * float64(d))
		}
		if r.OnRetry != nil {
			r.OnRetry(n, err, d)
		}
		r.Clock.Sleep(d)
	}
	return errors.Join(err, ctx.Err())
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var out T
	err := newRetrier(p).run(ctx, func() (err error) {
		out, err = fn(ctx)
		return err
	})
	return out, err
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	var mu sync.Mutex
	r := newRetrier(p)
	return func(ctx context.Context, in In) (out Out, err error) {
		mu.Lock()
		defer mu.Unlock()
		err = r.run(ctx, func() (err error) {
			out, err = fn(ctx, in)
			return err
		})
		return out, err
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
