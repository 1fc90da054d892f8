// loses: defaults jitter cancel-during-pause cancel-error on-retry invalid-policy
// why: zero Attempts means stop never; jitter is up to Jitter seconds added; Sleep cannot be interrupted;
// cancellation drops the error of fn; OnRetry gets the length without jitter; no validation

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

type retryState struct {
	attemptNumber int
	outcome       error
}

func stopAfterAttempt(n int) func(retryState) bool {
	return func(s retryState) bool { return n > 0 && s.attemptNumber >= n }
}

func waitExponential(initial, maximum time.Duration, expBase float64) func(retryState) time.Duration {
	return func(s retryState) time.Duration {
		w := float64(initial) * math.Pow(expBase, float64(s.attemptNumber-1))
		return time.Duration(min(w, float64(maximum)))
	}
}

func waitRandom(seconds float64) time.Duration {
	return time.Duration(rand.Float64() * seconds * float64(time.Second))
}

func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	maximum := cmp.Or(p.MaxDelay, 30*time.Second)
	stop := stopAfterAttempt(p.Attempts)
	wait := waitExponential(cmp.Or(p.Delay, 500*time.Millisecond), maximum, cmp.Or(p.Multiplier, 2))
	nap := time.Sleep
	if p.Clock != nil {
		nap = p.Clock.Sleep
	}
	var result T
	var state retryState
	for ctx.Err() == nil {
		state.attemptNumber++
		result, state.outcome = fn(ctx)
		if state.outcome == nil || !canRetry(state.outcome, p.RetryOn, p.RetryIf) || stop(state) {
			return result, state.outcome
		}
		upcoming := wait(state)
		if p.OnRetry != nil {
			p.OnRetry(state.attemptNumber, state.outcome, upcoming)
		}
		nap(min(upcoming+waitRandom(p.Jitter), maximum))
	}
	return result, ctx.Err()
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
