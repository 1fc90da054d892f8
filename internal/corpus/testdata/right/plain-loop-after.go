// Beginner style: one loop, Clock.After, a generator seeded from the time in each Do,
// clamped jitter, the last error bare, a default cap of 30s always, and chatty prints.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"time"

	"github.com/benbjohnson/clock"
)

// Policy says which errors to retry, how often and how far apart. An error is
// retried if RetryOn or RetryIf accepts it. With neither set, every error is.
type Policy struct {
	Attempts   int              // calls in all, the first included; 0 means 3
	Delay      time.Duration    // the first pause; 0 means 500ms
	Multiplier float64          // growth of each pause, at least 1; 0 means 2
	MaxDelay   time.Duration    // no pause is longer; 0 means 30s
	Jitter     float64          // random spread, from 0 (none) to 1
	RetryOn    []error          // errors to retry, matched with errors.Is
	RetryIf    func(error) bool // errors to retry, by predicate (errors.As, status codes)

	OnRetry func(attempt int, err error, pause time.Duration) // runs as a pause starts; may be nil
	Clock   clock.Clock                                       // nil means the real clock
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	if p.Attempts < 0 || p.Delay < 0 || p.MaxDelay < 0 {
		return zero, errors.New("negative number in policy")
	}
	if math.IsNaN(p.Multiplier) || (p.Multiplier != 0 && p.Multiplier < 1) {
		return zero, errors.New("bad multiplier")
	}
	if math.IsNaN(p.Jitter) || p.Jitter < 0 || p.Jitter > 1 {
		return zero, errors.New("bad jitter")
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
		p.MaxDelay = 30 * time.Second
	}
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	if ctx.Err() != nil {
		return zero, ctx.Err()
	}

	random := rand.New(rand.NewSource(time.Now().UnixNano()))
	base := float64(p.Delay)
	for i := 1; ; i++ {
		value, err := fn(ctx)
		if err == nil {
			return value, nil
		}
		if i == p.Attempts {
			fmt.Println("giving up after", i, "attempts")
			return zero, err
		}

		again := len(p.RetryOn) == 0 && p.RetryIf == nil
		for _, target := range p.RetryOn {
			if errors.Is(err, target) {
				again = true
			}
		}
		if !again && p.RetryIf != nil {
			again = p.RetryIf(err)
		}
		if !again {
			fmt.Print("not retrying... ")
			return zero, err
		}

		if base > float64(p.MaxDelay) {
			base = float64(p.MaxDelay)
		}
		length := base + base*p.Jitter*(2*random.Float64()-1)
		pause := p.MaxDelay
		if length < float64(p.MaxDelay) {
			pause = time.Duration(length)
		}
		base = base * p.Multiplier

		if p.OnRetry != nil {
			p.OnRetry(i, err, pause)
		}
		select {
		case <-p.Clock.After(pause):
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return zero, fmt.Errorf("%w, and then %w", err, ctx.Err())
		}
	}
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
