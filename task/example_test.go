//grade:ignore

package retry_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/benbjohnson/clock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	retry "example.com/retrykata/task"
)

var (
	ErrConn = errors.New("no connection")
	ErrAuth = errors.New("access denied")
)

func TestFirstExample(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		mock := clock.NewMock()
		var ticking sync.WaitGroup
		defer ticking.Wait()
		ticking.Go(func() {
			for range 50 {
				synctest.Wait() // until Do is waiting
				mock.Add(100 * time.Millisecond)
			}
		})

		start := mock.Now()
		var calledAt []string
		fetch := func(context.Context) (string, error) {
			calledAt = append(calledAt, mock.Since(start).String())
			require.Less(t, len(calledAt), 10, "too many calls")
			return "", ErrConn
		}
		policy := retry.Policy{Attempts: 3, Delay: 500 * time.Millisecond, RetryOn: []error{ErrConn}, Clock: mock}
		_, err := retry.Do(t.Context(), policy, fetch)

		assert.Equal(t, []string{"0s", "500ms", "1.5s"}, calledAt, "pauses of 500ms and 1s on the mock clock")
		assert.ErrorIs(t, err, ErrConn)
	})
}

func TestOnlyChosenErrorsAreRetried(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		replies := []error{fmt.Errorf("dial: %w", ErrConn), ErrAuth, nil}
		calls := 0
		fetch := func(context.Context) (string, error) {
			calls++
			return "", replies[calls-1]
		}
		policy := retry.Policy{Attempts: 5, RetryOn: []error{ErrConn}}
		_, err := retry.Do(t.Context(), policy, fetch)

		assert.Equal(t, 2, calls, "the wrapped ErrConn is retried, and ErrAuth is not")
		assert.ErrorIs(t, err, ErrAuth)
	})
}

func TestWrapKeepsTheSignature(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		calls := 0
		greet := func(_ context.Context, name string) (string, error) {
			calls++
			if calls == 1 {
				return "", ErrConn
			}
			return "hello, " + name, nil
		}
		greet = retry.Wrap(retry.Policy{}, greet)

		greeting, err := greet(t.Context(), "world")
		require.NoError(t, err)
		assert.Equal(t, "hello, world", greeting)
	})
}

func TestCancelEndsThePause(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)

		start := time.Now()
		_, err := retry.Do(ctx, retry.Policy{Delay: 10 * time.Second}, func(context.Context) (string, error) {
			require.NoError(t, ctx.Err(), "a call after the cancel")
			return "", ErrConn
		})

		assert.Equal(t, time.Second, time.Since(start))
		assert.ErrorIs(t, err, context.Canceled)
		assert.ErrorIs(t, err, ErrConn)
	})
}

// inBubble runs a test on fake time, which jumps ahead whenever every goroutine
// is waiting. A panic or a leaked goroutine fails this test and not the others.
func inBubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	skipWhileStub(t)
	failOnPanic := func(t *testing.T) {
		value := recover()
		if value != nil {
			t.Error("panic:", value)
		}
	}
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	defer failOnPanic(t)
	synctest.Test(t, func(t *testing.T) {
		defer failOnPanic(t)
		test(t)
	})
}
