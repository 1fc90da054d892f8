package probe

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/retrykata/grader/scenario"
)

// newClock returns the scenario's Policy.Clock. In a bubble the real clock is
// a fake one, and a better one than clock.Mock: its timers behave as Go's do.
func newClock(t *trial) clock.Clock {
	switch {
	case t.Policy.Clock == scenario.StoppableClock:
		t.freezer = &freezer{Clock: clock.New(), behind: 20 * 365 * 24 * time.Hour}
		return derived{t.freezer}
	case slices.ContainsFunc(t.Runs, func(r scenario.Run) bool { return r.Context.Cancel == scenario.InTimer }):
		return derived{&lingerer{Clock: clock.New(), trial: t}}
	}
	return clock.New()
}

// derived builds the rest of a clock on its Now, Timer, Ticker and WithTimeout.
type derived struct{ clock.Clock }

func (c derived) After(d time.Duration) <-chan time.Time { return c.Timer(d).C }
func (c derived) Tick(d time.Duration) <-chan time.Time  { return c.Ticker(d).C }
func (c derived) Sleep(d time.Duration)                  { <-c.After(d) }
func (c derived) Since(t time.Time) time.Duration        { return c.Now().Sub(t) }
func (c derived) Until(t time.Time) time.Duration        { return t.Sub(c.Now()) }
func (c derived) WithDeadline(ctx context.Context, t time.Time) (context.Context, context.CancelFunc) {
	return c.WithTimeout(ctx, c.Until(t))
}

// A lingerer plays scenario.InTimer.
type lingerer struct {
	clock.Clock
	trial *trial
}

func (c *lingerer) Timer(d time.Duration) *clock.Timer {
	defer c.linger(d)
	return c.Clock.Timer(d)
}

func (c *lingerer) AfterFunc(d time.Duration, f func()) *clock.Timer {
	defer c.linger(d)
	return c.Clock.AfterFunc(d, f)
}

func (c *lingerer) Ticker(d time.Duration) *clock.Ticker {
	defer c.linger(d)
	return c.Clock.Ticker(d)
}

func (c *lingerer) WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	defer c.linger(d)
	return c.Clock.WithTimeout(ctx, d)
}

func (c *lingerer) linger(d time.Duration) {
	r := c.trial.current.Load()
	if r == nil {
		return
	}
	at := r.Context.At
	n, call := r.lastCall()
	moment := call.End + at.After
	placeholder := d > 4*at.After // about to be stopped and Reset
	if n == at.Call && call.End != scenario.Never && !placeholder && r.now() < moment && moment <= r.now()+d {
		time.Sleep(d + 1)
		r.cancelIf(scenario.InTimer, at.Call)
	}
}

// A freezer can stand still while the bubble's time goes on, and shows another
// year. So it tells a wait on Policy.Clock from any other, even after a Reset.
type freezer struct {
	clock.Clock

	mu       sync.Mutex
	behind   time.Duration
	frozenAt time.Time                // zero while it runs
	stops    []func() (resume func()) // for all it has handed out
	resumes  []func()
}

func (c *freezer) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.frozenAt.IsZero() {
		return time.Now().Add(-c.behind)
	}
	return c.frozenAt.Add(-c.behind)
}

func (c *freezer) Timer(d time.Duration) *clock.Timer { return c.trackTimer(c.Clock.Timer(d)) }

func (c *freezer) AfterFunc(d time.Duration, f func()) *clock.Timer {
	return c.trackTimer(c.Clock.AfterFunc(d, f))
}

func (c *freezer) Ticker(d time.Duration) *clock.Ticker {
	ticker := c.Clock.Ticker(d)
	c.track(func() func() {
		ticker.Stop()
		return func() { ticker.Reset(d) }
	})
	return ticker
}

func (c *freezer) WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := c.AfterFunc(d, func() { cancel(context.DeadlineExceeded) })
	return expiring{ctx}, func() { timer.Stop(); cancel(nil) }
}

// expiring is a context that reports a time-out made with a cause as a real one.
type expiring struct{ context.Context }

func (c expiring) Err() error {
	if identical(context.Cause(c.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return c.Context.Err()
}

func (c *freezer) trackTimer(timer *clock.Timer) *clock.Timer {
	c.track(func() func() {
		if !timer.Stop() {
			return func() {}
		}
		return func() { timer.Reset(time.Second) }
	})
	return timer
}

func (c *freezer) track(stop func() (resume func())) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stops = append(c.stops, stop)
	if !c.frozenAt.IsZero() {
		c.resumes = append(c.resumes, stop())
	}
}

// standStill stops the clock for a while. A timer that was pending then fires a second later.
func (c *freezer) standStill(length time.Duration) {
	c.mu.Lock()
	c.frozenAt = time.Now()
	for _, stop := range c.stops {
		c.resumes = append(c.resumes, stop())
	}
	c.mu.Unlock()

	time.AfterFunc(length, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, resume := range c.resumes {
			resume()
		}
		c.frozenAt = time.Time{}
		c.resumes = nil
		c.behind += length
	})
}

func (r *run) freeze() {
	r.mu.Lock()
	r.record.Frozen = r.now()
	r.mu.Unlock()
	r.trial.freezer.standStill(scenario.FreezeLength)
}
