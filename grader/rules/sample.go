package rules

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A draw is one jittered pause.
type draw struct {
	run    *run
	pause  int
	window window  // cut off at the cap
	below  float64 // the least share of such draws that falls below the cap
	place  float64 // in the window, from 0 to 1
	capped bool
}

// A sample is draws to be judged together, run by run.
type sample []draw

// newSample places the pauses of a play in their windows, and reports one that lies outside.
func newSample(c control, p play) (sample, *finding) {
	calm, runs := c.run(0), p.runs()
	var drawn sample
	for i, r := range runs {
		if len(r.Calls) == 0 {
			return nil, unmet("Do refused the policy")
		}
		if found := sameCourse(calm, r, "with jitter"); found != nil {
			return nil, found
		}
		for n := 1; n <= min(r.pauses(), attemptsOf(r.Policy)-1); n++ {
			centre := base(r.Policy, n)
			if c.steady && !near(calm.pause(n), centre) {
				centre = calm.pause(n)
			}
			if centre >= 10*ms && centre <= capOf(r.Policy) {
				drawn = append(drawn, newDraw(&runs[i], n, centre))
			}
		}
	}
	if len(drawn) == 0 {
		return nil, unmet("Do never paused")
	}
	return drawn, drawn.checkInside()
}

func (s sample) checkInside() *finding {
	strays := s.where(draw.stray)
	if len(strays) == 0 {
		return nil
	}
	d := slices.MinFunc(strays, func(a, b draw) int { return a.pause - b.pause })
	found := d.run.fail("pause %d fell outside base × (1 ± Jitter)", d.pause).outside(d.pause, d.window)
	if d.pause > 1 {
		found.hinting("the first pause is in its window: what is this one's base worked out from?")
	}
	return found
}

func newDraw(r *run, n int, centre time.Duration) draw {
	d := draw{run: r, pause: n, window: windowAround(centre, r.Policy), below: 1}
	top := d.window.high
	if whole := scale(centre, 1+r.Policy.Jitter); top < whole {
		top = scale(top, 1-tolerance) - 2 // a draw that was clamped may then have been rounded
		d.below = float64(top-d.window.low) / float64(whole-d.window.low)
		d.capped = r.pause(n) >= top
	}
	d.place = float64(r.pause(n)-d.window.low) / float64(top-d.window.low)
	return d
}

// stray leaves a draw that is above the cap to the cap rule.
func (d draw) stray() bool {
	got := d.run.pause(d.pause)
	return got < scale(d.window.low, 1-tolerance)-1 || got > scale(d.window.high, 1+tolerance)+1 && !d.capped
}

// showing has a finding, which may be nil, draw its timeline with the sample's windows.
func (s sample) showing(found *finding) *finding {
	if found != nil {
		found.drawn = s
	}
	return found
}

func (s sample) where(keep func(draw) bool) sample {
	drop := func(d draw) bool { return !keep(d) }
	if !slices.ContainsFunc(s, keep) {
		return nil
	} else if !slices.ContainsFunc(s, drop) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), drop)
}

// checkFresh looks for a draw that is used again, by the next pause or the next call.
func (s sample) checkFresh() *finding {
	// mostly reports whether a test holds for nine pairs in ten, against fair odds.
	mostly := func(gap int, sameRun bool, odds float64, test func(a, b float64) bool) bool {
		hits, pairs := 0, 0
		for i := gap; i < len(s); i++ {
			if (s[i].run == s[i-gap].run) == sameRun {
				pairs++
				if test(s[i].place, s[i-gap].place) {
					hits++
				}
			}
		}
		return 10*hits > 9*pairs && tooMany(hits, pairs, odds)
	}
	alike := func(a, b float64) bool { return math.Abs(a-b) < 0.02 }
	r, perRun := s[len(s)-1].run, len(s.where(func(d draw) bool { return d.run == s[0].run }))
	switch inCall, betweenCalls := mostly(1, true, 0.04, alike), mostly(perRun, false, 0.04, alike); {
	case inCall && betweenCalls:
		return r.fail("with Jitter: %g, the pauses hardly varied", r.Policy.Jitter)
	case inCall:
		return r.fail("the pauses of one call all used the same draw")
	case betweenCalls:
		return r.fail("call after call drew the same pauses").hinting("where does the first random number come from?")
	case s.checkUniform() != nil:
		return nil // a skewed window makes pairs agree too, and is reported as what it is
	case mostly(1, true, 0.5, func(a, b float64) bool { return a < 0.5 == (b < 0.5) }),
		mostly(1, true, 0.5, func(a, b float64) bool { return a < 0.5 != (b < 0.5) }):
		return r.fail("whether a pause is above or below its base depends on the pause before")
	}
	return nil
}

// checkVaries allows for draws that were clamped to the cap.
func (s sample) checkVaries() *finding {
	free := func(d draw) bool { return !d.capped }
	if cut := s.where(func(d draw) bool { return d.below < 1 }); len(cut) > 0 {
		last, hits := cut[len(cut)-1], len(cut.where(free))
		if tooFew(hits, len(cut), last.below) { // bases only grow, so the last has the least share
			return last.run.fail("the pauses stopped varying at the cap").
				row("below the cap", "half or more", fmt.Sprintf("%d of %d", hits, len(cut))).
				hinting("is the base capped before the jitter is drawn around it?")
		}
	}
	return s.where(free).checkUniform()
}

// checkMoves looks for one pause of a call that is left without jitter.
func (s sample) checkMoves() *finding {
	if still := len(s.where(func(d draw) bool { return math.Abs(d.place-0.5) < 0.02 })); still == len(s) && tooMany(still, len(s), 0.04) {
		return s[0].run.fail("pause %d had no jitter in any of %d calls", s[0].pause, len(s))
	}
	return nil
}

func (s sample) checkUniform() *finding {
	places := make([]float64, len(s))
	for i, d := range s {
		places[i] = d.place
	}
	worst, found := uneven(places)
	if !found {
		return nil
	}
	what, last := "the draws", s[len(s)-1]
	if s[0].pause == last.pause {
		what = fmt.Sprint("the draws for pause ", last.pause)
	}
	low, high := slices.Min(places), slices.Max(places)
	if high-low < 0.8 || high-low < 0.92 && (worst.hits == 0 || worst.hits == len(s)) {
		return last.run.fail("%s cover only a part of the window", what).
			row(fmt.Sprint(len(s), " draws"), "0%–100%", fmt.Sprintf("%.0f%%–%.0f%%", 100*max(low, 0), 100*high))
	}
	return last.run.fail("%s are not spread evenly over the window", what).row(
		fmt.Sprintf("in %.0f%%–%.0f%% of it", 100*worst.from, 100*worst.to),
		fmt.Sprintf("about %.0f", (worst.to-worst.from)*float64(len(s))), fmt.Sprintf("%d of %d", worst.hits, len(s)))
}
