// Package retry calls a function again, after a growing pause, while it fails.
// README.md has the task.
package retry

import (
	"context"
	"errors"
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

// Do calls fn until it succeeds or p says to give up.
func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error) {
	var zero T
	return zero, errors.New("TODO: write Do")
}

// Wrap returns a function with the signature of fn and retries built in.
func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		var zero Out
		return zero, errors.New("TODO: write Wrap")
	}
}
