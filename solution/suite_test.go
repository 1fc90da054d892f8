// This is the model suite of the test round. SPOILER: it catches every fault.
//
// It checks what the rules say, and nothing that they leave free. Four tools do the work:
// synctest runs a test on fake time, clock.Mock is a clock that moves only when told to,
// goleak finds goroutines that are left behind, and testify words the checks.
package retry_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/benbjohnson/clock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	retry "example.com/retrykata/solution"
)

var (
	errConn = errors.New("no connection")
	errAuth = errors.New("access denied")
)

const (
	s        = time.Second
	rounding = 0.001 // by which a pause may be off
)

// A service is a fake fn that notes when it is called. Inside a bubble time jumps
// ahead whenever every goroutine is waiting, so an hour's pause takes no real time.
type service struct {
	replies []error // one for each call; the last repeats
	takes   time.Duration

	calls    int
	pauses   []time.Duration // from each return to the next call
	returned time.Time
}

func replying(replies ...error) *service { return &service{replies: replies} }

func (v *service) fetch(context.Context) (int, error) {
	if v.calls > 0 {
		v.pauses = append(v.pauses, time.Since(v.returned))
	}
	v.calls++
	time.Sleep(v.takes)
	v.returned = time.Now()
	return v.calls, v.replies[min(v.calls, len(v.replies))-1]
}

// do runs Do on the service, and checks what holds however it ends: no time passes after the last call.
func (v *service) do(t *testing.T, policy retry.Policy) (int, error) {
	t.Helper()
	value, err := retry.Do(t.Context(), policy, v.fetch)
	if v.calls > 0 {
		assert.Zero(t, time.Since(v.returned), "the wait after the last call")
	}
	return value, err
}

func assertPauses(t *testing.T, want, got []time.Duration) {
	t.Helper()
	require.Len(t, got, len(want), "pauses")
	assert.InEpsilonSlice(t, want, got, rounding)
}

// inBubble runs a subtest on fake time. It is t.Run outside and synctest.Test inside, never the other way round.
func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestSuccessEndsTheRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flaky := replying(errConn, nil)
		value, err := flaky.do(t, retry.Policy{Attempts: 5, Delay: s})
		require.NoError(t, err)
		assert.Equal(t, 2, value)
		assert.Equal(t, 2, flaky.calls)
	})
}

func TestSchedule(t *testing.T) {
	for _, test := range []struct {
		name   string
		policy retry.Policy
		pauses []time.Duration
	}{
		{"grows", retry.Policy{Attempts: 4, Delay: s, Multiplier: 3}, []time.Duration{s, 3 * s, 9 * s}},
		{"one attempt", retry.Policy{Attempts: 1, Delay: s}, nil},
		{"by a fraction", retry.Policy{Attempts: 3, Delay: 2 * s, Multiplier: 1.5}, []time.Duration{2 * s, 3 * s}},
		{"defaults", retry.Policy{}, []time.Duration{s / 2, s}},
		{"capped from the start", retry.Policy{Attempts: 2, Delay: 9 * s, MaxDelay: s}, []time.Duration{s}},
		// 2^64 seconds is far past what a Duration holds.
		{"long outage", retry.Policy{Attempts: 66, Delay: s, MaxDelay: s}, slices.Repeat([]time.Duration{s}, 65)},
	} {
		inBubble(t, test.name, func(t *testing.T) {
			down := replying(errConn)
			down.takes = s / 4 // which must not count as a part of the pause
			_, err := down.do(t, test.policy)
			assert.ErrorIs(t, err, errConn) // not Equal: it may be wrapped
			assertPauses(t, test.pauses, down.pauses)
		})
	}
}

func TestWhichErrorsAreRetried(t *testing.T) {
	onConn := retry.Policy{RetryOn: []error{errConn}}
	either := retry.Policy{RetryOn: []error{errConn}, RetryIf: func(err error) bool { return errors.Is(err, errAuth) }}
	for _, test := range []struct {
		name   string
		policy retry.Policy
		err    error
		calls  int
	}{
		{"not listed", onConn, errAuth, 1},
		{"wrapped", onConn, fmt.Errorf("dial: %w", errConn), 3},
		{"joined", onConn, errors.Join(errAuth, errConn), 3},
		{"only the same text", onConn, errors.New(errConn.Error()), 1},
		{"RetryOn is enough", either, errConn, 3},
		{"RetryIf is enough", either, errAuth, 3},
		{"a timeout of the call's own", retry.Policy{}, context.DeadlineExceeded, 3},
	} {
		inBubble(t, test.name, func(t *testing.T) {
			down := replying(test.err)
			_, err := down.do(t, test.policy)
			assert.ErrorIs(t, err, test.err)
			assert.Equal(t, test.calls, down.calls)
		})
	}
}

func TestRetryIfSeesOnlyFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// How often it is asked is free, so check each question and do not count them.
		retryIf := func(err error) bool { return assert.Same(t, errConn, err) }
		_, err := replying(errConn, nil).do(t, retry.Policy{RetryIf: retryIf})
		assert.NoError(t, err)
	})
}

type numberedError int

func (n numberedError) Error() string { return fmt.Sprint("failure ", int(n)) }

func TestLastErrorComesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := replying(numberedError(1), numberedError(2), numberedError(3)).do(t, retry.Policy{Attempts: 3})
		var found numberedError
		require.ErrorAs(t, err, &found)
		assert.Equal(t, numberedError(3), found)
	})
}

// A Mock alone would leave the test guessing when Do has started to wait. synctest.Wait knows.
func TestPausesAreOnTheGivenClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mock := clock.NewMock()
		var calls atomic.Int64
		fetch := func(context.Context) (int64, error) { return calls.Add(1), errConn }
		policy := retry.Policy{Attempts: 5, Delay: s, Multiplier: 1, Clock: mock}
		go func() { _, _ = retry.Do(t.Context(), policy, fetch) }()

		for want := range int64(4) {
			time.Sleep(time.Hour) // on the bubble's clock, which Do must ignore
			require.Equal(t, want+1, calls.Load(), "calls while the mock stands still")
			mock.Add(s + s/100)
			synctest.Wait()
			require.Equal(t, want+2, calls.Load(), "calls once the pause is over")
		}
	})
}

func TestWrapStartsAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type key struct{}
		var down *service
		wrapped := retry.Wrap(retry.Policy{Attempts: 3, Delay: s}, func(ctx context.Context, in string) (int, error) {
			assert.Equal(t, in, ctx.Value(key{})) // not the context itself: it may be a derived one
			return down.fetch(ctx)
		})
		for _, in := range []string{"first", "second"} {
			down = replying(errConn)
			_, err := wrapped(context.WithValue(t.Context(), key{}, in), in)
			assert.ErrorIs(t, err, errConn)
			assertPauses(t, []time.Duration{s, 2 * s}, down.pauses)
		}
	})
}

// A test of chance must all but never fail by chance. Each end gets at least one draw
// in eight, even if draws are clamped, so a right Do misses one with odds of (7/8)^200: under 1 in 10^11.
func TestJitter(t *testing.T) {
	for _, test := range []struct {
		name          string
		limit, lo, hi time.Duration
	}{
		{"below the cap", time.Hour, 4 * s, 12 * s},
		{"at the cap", 8 * s, 4 * s, 8 * s},
	} {
		inBubble(t, test.name, func(t *testing.T) {
			down := replying(errConn)
			policy := retry.Policy{Attempts: 201, Delay: 8 * s, Multiplier: 1, MaxDelay: test.limit, Jitter: 0.5}
			_, _ = down.do(t, policy)
			shortest := slices.Min(down.pauses)
			longest := slices.Max(down.pauses)
			quarter := (test.hi - test.lo) / 4
			assert.GreaterOrEqual(t, shortest, test.lo-test.lo/1000)
			assert.Less(t, shortest, test.lo+quarter)
			assert.Greater(t, longest, test.hi-quarter)
			assert.LessOrEqual(t, longest, min(test.hi+test.hi/1000, test.limit))
		})
	}
}

func TestCancel(t *testing.T) {
	inBubble(t, "before the first call", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		up := replying(nil)
		_, err := retry.Do(ctx, retry.Policy{}, up.fetch)
		assert.ErrorIs(t, err, context.Canceled)
		assert.Zero(t, up.calls)
	})
	for _, test := range []struct {
		name            string
		cancelAt, endAt time.Duration
	}{
		{"during a call", s, 2 * s},
		{"during a pause", 3 * s, 3 * s},
	} {
		inBubble(t, test.name, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(t.Context())
			time.AfterFunc(test.cancelAt, func() { cancel(errors.New("shutting down")) })
			down := replying(errConn)
			down.takes = 2 * s
			start := time.Now()
			_, err := retry.Do(ctx, retry.Policy{Delay: 20 * s}, down.fetch)
			assert.Equal(t, test.endAt, time.Since(start))
			assert.ErrorIs(t, err, context.Canceled)
			assert.ErrorIs(t, err, errConn)
		})
	}
}

// Do may wake before the mock has moved, and then there is no tie. So try many times.
func TestCancelBeatsAPauseThatEndsWithIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for range 20 {
			mock := clock.NewMock()
			ctx, cancel := context.WithCancel(t.Context())
			down := replying(errConn)
			var running sync.WaitGroup
			running.Go(func() { _, _ = retry.Do(ctx, retry.Policy{Delay: s, Clock: mock}, down.fetch) })
			synctest.Wait()
			cancel()
			mock.Add(2 * s)
			running.Wait()
			require.Equal(t, 1, down.calls)
		}
	})
}

func TestTheCallHasTheContextAndTheLastWord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		value, err := retry.Do(ctx, retry.Policy{}, func(ctx context.Context) (string, error) {
			cancel()
			assert.Error(t, ctx.Err(), "the cancel reaches fn")
			return "done all the same", nil
		})
		require.NoError(t, err)
		assert.Equal(t, "done all the same", value)
	})
}

// A bubble fails by itself if a goroutine outlives it. goleak also finds one that a later cancel would end.
func TestNoGoroutineIsLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before := goleak.IgnoreCurrent()
		_, _ = replying(errConn, nil).do(t, retry.Policy{})
		synctest.Wait() // a helper may still be on its way out
		goleak.VerifyNone(t, before)
	})
}

// The race detector does half of this test's work.
func TestCallersShareAPolicy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		policy := retry.Policy{Attempts: 2, Delay: s, Jitter: 0.1, RetryOn: []error{errConn, errAuth}}
		start := time.Now()
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() { _, _ = replying(errConn).do(t, policy) })
		}
		callers.Wait()
		assert.Less(t, time.Since(start), 3*s/2, "they pause side by side")
		assert.Equal(t, []error{errConn, errAuth}, policy.RetryOn)
	})
}

func TestPanicReachesTheCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		assert.PanicsWithValue(t, errAuth, func() {
			_, _ = retry.Do(t.Context(), retry.Policy{}, func(context.Context) (int, error) {
				calls++
				panic(errAuth)
			})
		})
		assert.Equal(t, 1, calls)
	})
}

func TestOnRetryIsToldOfEachPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var attempts []int
		var told []time.Duration
		hook := func(attempt int, err error, pause time.Duration) {
			assert.Same(t, errConn, err)
			attempts = append(attempts, attempt)
			told = append(told, pause)
		}
		down := replying(errConn)
		_, _ = down.do(t, retry.Policy{Attempts: 6, Delay: s, Jitter: 0.5, OnRetry: hook})
		assert.Equal(t, []int{1, 2, 3, 4, 5}, attempts)
		assertPauses(t, told, down.pauses)
	})
}

func TestWhichPoliciesAreValid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, policy := range []retry.Policy{
			{Attempts: -1}, {Delay: -1}, {MaxDelay: -1},
			{Multiplier: 0.5}, {Multiplier: math.NaN()},
			{Jitter: -0.1}, {Jitter: 1.1}, {Jitter: math.NaN()},
		} {
			up := replying(nil)
			_, err := up.do(t, policy)
			assert.Error(t, err, "%+v", policy)
			assert.Zero(t, up.calls, "%+v", policy)
		}
		_, err := replying(nil).do(t, retry.Policy{Multiplier: 1, Jitter: 1, Delay: 2 * s, MaxDelay: s})
		assert.NoError(t, err, "each value is at the edge of what is valid")
	})
}
