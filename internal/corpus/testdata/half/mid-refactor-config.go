// loses: retry-filter wrap cap jitter on-retry invalid-policy
// why: RetryIf is not copied into config; Wrap is the stub; default cap missing; jittered helper never called;
// OnRetry not wired; validate is never called

package retry

import (
	"cmp"
	"context"
	"errors"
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

type config struct {
	attempts       int
	delay, limit   float64
	growth, jitter float64
	targets        []error
	accept         func(error) bool
	clk            clock.Clock
}

func newConfig(p Policy) config {
	c := config{
		attempts: cmp.Or(p.Attempts, 3),
		delay:    float64(cmp.Or(p.Delay, 500*time.Millisecond)),
		limit:    float64(p.MaxDelay),
		growth:   cmp.Or(p.Multiplier, 2),
		jitter:   p.Jitter,
		targets:  p.RetryOn,
		clk:      p.Clock,
	}
	if c.clk == nil {
		c.clk = clock.New()
	}
	return c
}

func (c config) validate() error {
	if c.attempts < 0 || c.delay < 0 || c.limit < 0 {
		return errors.New("retry: negative setting")
	}
	return nil
}

func (c config) base(n int) float64 {
	d := c.delay * math.Pow(c.growth, float64(n-1))
	if c.limit > 0 && d > c.limit {
		return c.limit
	}
	return d
}

func (c config) jittered(n int) float64 {
	return c.base(n) * (1 + c.jitter*(2*rand.Float64()-1))
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	c := newConfig(p)
	var v T
	var err error
	for n := 1; ; n++ {
		if cerr := ctx.Err(); cerr != nil {
			return v, errors.Join(cerr, err)
		}
		v, err = fn(ctx)
		if err == nil || n >= c.attempts || !canRetry(err, c.targets, c.accept) {
			return v, err
		}
		select {
		case <-c.clk.After(time.Duration(c.base(n))):
		case <-ctx.Done():
		}
	}
}

func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		var zero Out
		return zero, errors.New("TODO: write Wrap")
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
