// Package model works out what the statement asks for in a scenario, and sets
// that beside what a trace shows. It judges nothing, and is not public API.
package model

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

const (
	// DefaultCap is the MaxDelay of a policy that sets none.
	DefaultCap = 30 * time.Second
	// Tolerance is how far a pause may be from what the rules give.
	Tolerance = 0.001
	// ShortestJudged is the least Delay at which the length of a pause is judged.
	ShortestJudged = 10 * time.Millisecond
)

// A Schedule is the numbers of a policy, with the defaults filled in.
type Schedule struct {
	Attempts   int
	Delay      time.Duration
	Multiplier float64
	Cap        time.Duration
	Jitter     float64
}

// ScheduleOf fills in the defaults.
func ScheduleOf(p scenario.Policy) Schedule {
	delay := cmp.Or(p.Delay, 500*time.Millisecond)
	return Schedule{
		Attempts:   cmp.Or(p.Attempts, 3),
		Delay:      delay,
		Multiplier: cmp.Or(p.Multiplier, 2),
		Cap:        cmp.Or(p.MaxDelay, max(DefaultCap, delay)),
		Jitter:     p.Jitter,
	}
}

// Valid reports whether Do must accept the policy. A comparison with NaN is false.
func (s Schedule) Valid() bool {
	return s.Attempts > 0 && s.Delay > 0 && s.Cap > 0 && s.Multiplier >= 1 && s.Jitter >= 0 && s.Jitter <= 1
}

// Jittered reports whether jitter moves a pause further than rounding may.
func (s Schedule) Jittered() bool { return s.Jitter > Tolerance }

// Measurable reports whether the lengths of pauses are judged.
func (s Schedule) Measurable() bool { return s.Delay >= ShortestJudged }

// Base is the length of pause n before jitter.
func (s Schedule) Base(n int) time.Duration {
	grown := float64(s.Delay) * math.Pow(s.Multiplier, float64(n-1))
	return time.Duration(math.Round(min(grown, float64(s.Cap))))
}

// A Window is the range that a pause may take. Without jitter it is a point.
type Window struct{ Low, High time.Duration }

// Exactly is the window that holds only d.
func Exactly(d time.Duration) Window { return Window{d, d} }

// Window is that of pause n.
func (s Schedule) Window(n int) Window { return s.WindowAround(s.Base(n)) }

// WindowAround is the window of a pause with the given base.
func (s Schedule) WindowAround(base time.Duration) Window {
	return Window{Scale(base, 1-s.Jitter), min(Scale(base, 1+s.Jitter), s.Cap)}
}

// Holds reports whether d is in the window, allowing for rounding.
func (w Window) Holds(d time.Duration) bool {
	return d >= w.Low-Scale(w.Low, Tolerance)-1 && d <= w.High+Scale(w.High, Tolerance)+1
}

// Near reports whether got is want, allowing for rounding.
func Near(got, want time.Duration) bool { return Exactly(want).Holds(got) }

// Scale multiplies a duration.
func Scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }

// Retryable reports whether the policy retries the error.
func Retryable(p scenario.Policy, described scenario.Err) bool {
	if len(p.RetryOn) == 0 && p.RetryIf == scenario.NoPredicate {
		return true
	}
	err := described.Specimen()
	matches := func(entry scenario.Err) bool {
		if entry.Form == scenario.Bare {
			return errors.Is(err, entry.Specimen())
		}
		return errors.Is(err, entry.Build()) // the probe builds each entry anew
	}
	return p.RetryIf.Accepts(err) || slices.ContainsFunc(p.RetryOn, matches)
}

// WantCalls is how many calls a run makes if its context stays live.
func WantCalls(p scenario.Policy, run *scenario.Run) int {
	attempts := ScheduleOf(p).Attempts
	calls := 1
	for i, step := range run.Script {
		if !step.Fails() || !Retryable(p, step.Err) {
			break
		}
		calls += 1 + step.Again
		if i == len(run.Script)-1 {
			return attempts
		}
	}
	return min(calls, attempts)
}

// EndOfCall is the latest time at which call n of a run ends, but for rounding.
func EndOfCall(p scenario.Policy, run *scenario.Run, n int) time.Duration {
	schedule := ScheduleOf(p)
	end := run.Step(n).Takes
	for before := 1; before < n; before++ {
		end += run.Step(before).Takes + schedule.Window(before).High
	}
	return end
}
