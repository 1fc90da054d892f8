// math/big fixed-point arithmetic, crypto/rand draws, pauses rounded up by 0.09% and clamped, one
// Ticker that is Reset, and an error with no text that exposes its parts only by Is and As methods.
package retry

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"math/big"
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

const fraction = 64 // binary places

func fixed(d time.Duration) *big.Int { return new(big.Int).Lsh(big.NewInt(int64(d)), fraction) }

func scale(x *big.Int, by float64) *big.Int {
	z, _ := new(big.Float).SetPrec(256).Mul(new(big.Float).SetInt(x), big.NewFloat(by)).Int(nil)
	return z
}

func least(a, b *big.Int) *big.Int {
	if a.Cmp(b) < 0 {
		return a
	}
	return b
}

func draw(base, limit *big.Int, jitter float64) time.Duration {
	reach := scale(base, jitter)
	x := new(big.Int).Sub(base, reach)
	if reach.Sign() > 0 {
		offset, _ := rand.Int(rand.Reader, new(big.Int).Lsh(reach, 1)) // Reader never fails
		x.Add(x, offset)
	}
	ns := new(big.Int).Rsh(least(scale(x, 1.0009), limit), fraction)
	return time.Duration(max(ns.Int64(), 1)) // a Ticker needs more than 0
}

// opaque has no Unwrap, and is not comparable.
type opaque []error

func (opaque) Error() string { return "" }

func (o opaque) Is(target error) bool { return errors.Is(errors.Join(o...), target) }

func (o opaque) As(target any) bool { return errors.As(errors.Join(o...), target) }

func (p Policy) votes(err error) (n int) {
	if p.RetryIf == nil && len(p.RetryOn) == 0 {
		return 1
	}
	for _, target := range p.RetryOn {
		if errors.Is(err, target) {
			n++
		}
	}
	if p.RetryIf != nil && p.RetryIf(err) {
		n++
	}
	return n
}

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var (
		value  T
		last   error
		ticker *clock.Ticker
	)
	growth := cmp.Or(p.Multiplier, 2)
	if p.Attempts < 0 || p.Delay|p.MaxDelay < 0 || !(growth >= 1) || !(p.Jitter >= 0) || p.Jitter > 1 {
		return value, opaque{}
	}
	growth = min(growth, 1<<64) // finite, and still enough to reach any cap in one step
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	delay := cmp.Or(p.Delay, 500*time.Millisecond)
	limit := fixed(cmp.Or(p.MaxDelay, max(delay, 30*time.Second)))
	base := least(fixed(delay), limit)

	for n := 1; ctx.Err() == nil; n++ {
		if value, last = fn(ctx); last == nil {
			return value, nil
		}
		if p.votes(last) == 0 || n == cmp.Or(p.Attempts, 3) || ctx.Err() != nil {
			break
		}
		d := draw(base, limit, p.Jitter)
		base = least(scale(base, growth), limit)
		if p.OnRetry != nil {
			p.OnRetry(n, last, d)
		}
		if ticker == nil {
			ticker = p.Clock.Ticker(d)
		} else {
			ticker.Reset(d)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
		// Stop and drain, so that no tick from a slow call is left for the next pause.
		ticker.Stop()
		select {
		case <-ticker.C:
		default:
		}
	}
	return value, opaque{last, ctx.Err()}
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		return Do(ctx, p, func(ctx context.Context) (Out, error) { return fn(ctx, in) })
	}
}
