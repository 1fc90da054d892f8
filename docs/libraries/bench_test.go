package libraries

import (
	"context"
	"errors"
	"testing"
	"time"

	avast "github.com/avast/retry-go/v5"
	"github.com/cenkalti/backoff/v7"
	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	sethvargo "github.com/sethvargo/go-retry"

	retry "example.com/retrykata/solution"
)

var errFlaky = errors.New("flaky")

func BenchmarkFirstCall(b *testing.B)     { benchmark(b, 1) }
func BenchmarkThreeAttempts(b *testing.B) { benchmark(b, 3) }

// benchmark times each library, without its adapter, until call number succeedsOn succeeds.
// All have three attempts, no jitter, and a cap that holds each pause at 1ns.
func benchmark(b *testing.B, succeedsOn int) {
	const (
		attempts = 3
		pause    = time.Nanosecond
	)
	ctx := b.Context() // can be cancelled, as a request's can

	calls := 0
	fn := func() (int, error) {
		calls++
		if calls < succeedsOn {
			return 0, errFlaky
		}
		return calls, nil
	}
	run := func(name string, do func() (int, error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				calls = 0
				got, err := do()
				if got != succeedsOn || err != nil {
					b.Fatalf("got %d, %v; want %d, nil", got, err, succeedsOn)
				}
			}
		})
	}

	policy := retry.Policy{Attempts: attempts, Delay: pause, MaxDelay: pause}
	run("reference", func() (int, error) {
		return retry.Do(ctx, policy, func(context.Context) (int, error) { return fn() })
	})

	// Retry resets the BackOff, so calls that do not overlap may share it.
	options := []backoff.RetryOption{
		backoff.WithMaxTries(attempts),
		backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: pause, Multiplier: 2, MaxInterval: pause}),
	}
	run("cenkalti", func() (int, error) { return backoff.Retry(ctx, fn, options...) })

	retrier := avast.NewWithData[int](avast.Context(ctx), avast.Attempts(attempts),
		avast.Delay(pause), avast.MaxDelay(pause), avast.DelayType(avast.BackOffDelay), avast.LastErrorOnly(true))
	run("avast", func() (int, error) { return retrier.Do(fn) })

	pauses := sethvargo.WithMaxRetries(attempts-1, sethvargo.WithCappedDuration(pause, sethvargo.NewExponential(pause)))
	run("sethvargo", func() (int, error) {
		return sethvargo.DoValue(ctx, pauses, func(context.Context) (int, error) {
			value, err := fn()
			return value, sethvargo.RetryableError(err)
		})
	})

	retries := retrypolicy.NewBuilder[int]().WithMaxAttempts(attempts).WithBackoff(pause, pause).Build()
	executor := failsafe.With(retries).WithContext(ctx)
	run("failsafe", func() (int, error) { return executor.Get(fn) })
}
