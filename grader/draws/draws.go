// Package draws places jittered pauses in their windows, and looks for what a
// fair generator would not do. It is not public API.
package draws

import (
	"math"
	"slices"
	"time"

	"example.com/retrykata/grader/model"
)

// A Draw is one jittered pause.
type Draw struct {
	Run   *model.Run
	Pause int

	place  float64 // in the part of its window below the cap, from 0 to 1
	slack  float64 // how far rounding can move a share of that part
	below  float64 // the least share of such draws that falls below the cap
	capped bool
	stray  bool
}

// A Sample is draws to be judged together, run by run.
type Sample []Draw

// CanJudge reports whether jitter can be judged around a base, which may be an answer's own and far from right.
func CanJudge(r *model.Run, base time.Duration) bool {
	const shortest = 10 * time.Microsecond // whole nanoseconds are then well within the tolerance
	return base >= shortest && base <= r.Want.Cap
}

// Of returns the draws of a play. If bases is not nil, its pauses stand in for the statement's bases.
func Of(p *model.Play, bases *model.Run) (drawn Sample) {
	for _, r := range p.Judged {
		timed := r.Timed()
		if bases != nil {
			timed = min(timed, bases.Timed())
		}
		drawn = slices.Grow(drawn, timed)
		for n := 1; n <= timed; n++ {
			base := r.Want.Base(n)
			if bases != nil && !model.Near(bases.Pause(n), base) {
				base = bases.Pause(n)
			}
			if CanJudge(r, base) {
				drawn = append(drawn, newDraw(r, n, base))
			}
		}
	}
	return drawn
}

func newDraw(r *model.Run, n int, base time.Duration) Draw {
	got := r.Pause(n)
	window := r.Want.WindowAround(base)
	d := Draw{Run: r, Pause: n, below: 1}
	top := window.High
	if whole := model.Scale(base, 1+r.Want.Jitter); top < whole {
		top = model.Scale(top, 1-model.Tolerance) - 2 // a draw that was clamped may then have been rounded
		d.below = float64(top-window.Low) / float64(whole-window.Low)
		d.capped = got >= top
	}
	width := float64(top - window.Low)
	d.place = float64(got-window.Low) / width
	d.slack = 2.4 * model.Tolerance * float64(top) / width

	// A draw above the cap is the cap's to judge. One that the statement allows is never held against the answer.
	d.stray = !d.capped && !window.Holds(got) && !r.Want.Window(n).Holds(got)
	return d
}

// Stray returns the earliest draw that is outside its window, or nil.
func (s Sample) Stray() (earliest *Draw) {
	for i, d := range s {
		if d.stray && (earliest == nil || d.Pause < earliest.Pause) {
			earliest = &s[i]
		}
	}
	return earliest
}

// Unmoved reports whether a sample, however small, looks as if it had no jitter.
func (s Sample) Unmoved() bool {
	whole := s.where(func(d Draw) bool { return d.below == 1 })
	return len(whole) > 1 && !slices.ContainsFunc(whole, func(d Draw) bool { return math.Abs(d.place-0.5) > d.slack/2 })
}

func (s Sample) where(keep func(Draw) bool) Sample {
	count := 0
	for _, d := range s {
		if keep(d) {
			count++
		}
	}
	if count == len(s) {
		return s
	}
	kept := make(Sample, 0, count)
	for _, d := range s {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

func (s Sample) free() Sample { return s.where(func(d Draw) bool { return !d.capped }) }

func (s Sample) places() []float64 {
	places := make([]float64, len(s))
	for i, d := range s {
		places[i] = d.place
	}
	return places
}

func (s Sample) slack() (most float64) {
	for _, d := range s {
		most = max(most, d.slack)
	}
	return most
}
