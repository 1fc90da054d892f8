package draws

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/retrykata/grader/chance"
	"example.com/retrykata/grader/model"
)

// A Flaw is a way in which a sample is not fair.
type Flaw struct {
	Run              *model.Run // one to show
	Message, Hint    string
	Label, Want, Got string // a figure that bears it out, if there is one
}

const (
	firstPauses = 4  // are each tested alone, in case one has no jitter
	lastPauses  = 70 // are tested together, in case jitter dies out
)

// TestsOfFlaw is how many counts Flaw puts to the test, at most.
const TestsOfFlaw = (2+firstPauses)*(chance.TestsOfUneven+1) + firstPauses + 3 + 4*chance.TestsOfUneven

// Flaw returns the first flaw that passes the bar, or nil.
func (s Sample) Flaw(bar chance.Bar) *Flaw {
	if len(s) < 10 { // too few to pass any bar
		return nil
	}
	inCall, betweenCalls := s.free().pairs()
	if flaw := s.repeated(bar, inCall, betweenCalls); flaw != nil {
		return flaw
	}
	parts := []Sample{s}
	for n := 1; n <= firstPauses; n++ {
		parts = append(parts, s.where(func(d Draw) bool { return d.Pause == n }))
	}
	if end := s[len(s)-1].Pause; end > 2*lastPauses {
		parts = append(parts, s.where(func(d Draw) bool { return d.Pause > end-lastPauses }))
	}
	for _, part := range parts[1:] {
		if flaw := part.unjittered(bar); flaw != nil {
			return flaw
		}
	}
	for _, part := range parts {
		if flaw := cmp.Or(part.stuckAtCap(bar), part.Uneven(bar)); flaw != nil {
			return flaw
		}
	}
	return s.dependent(bar, inCall, betweenCalls)
}

// A pair is the places of two draws that should have nothing to do with each other.
type pair struct{ before, after float64 }

// combine adds or subtracts each pair round a circle, which for fair draws gives fair draws again.
func combine(pairs []pair, sign float64) []float64 {
	combined := make([]float64, len(pairs))
	for i, p := range pairs {
		sum := p.after + sign*p.before
		combined[i] = sum - math.Floor(sum)
	}
	return combined
}

// pairs sets each draw beside the one before it, and beside the same pause of the run before.
func (s Sample) pairs() (inCall, betweenCalls []pair) {
	inCall = make([]pair, 0, len(s))
	var before [firstPauses + 1]*Draw
	for i := range s {
		d := &s[i]
		if i > 0 && s[i-1].Run == d.Run {
			inCall = append(inCall, pair{s[i-1].place, d.place})
		}
		if d.Pause > firstPauses {
			continue
		}
		if before[d.Pause] != nil {
			betweenCalls = append(betweenCalls, pair{before[d.Pause].place, d.place})
		}
		before[d.Pause] = d
	}
	return inCall, betweenCalls
}

// repeated looks for a draw that is used again, by the next pause or the next call.
func (s Sample) repeated(bar chance.Bar, inCall, betweenCalls []pair) *Flaw {
	const alike = 0.02
	mostlySame := func(pairs []pair) bool {
		same := 0
		for _, p := range pairs {
			if math.Abs(p.after-p.before) < alike {
				same++
			}
		}
		return 10*same > 9*len(pairs) && bar.TooMany(same, len(pairs), 2*alike+loosely)
	}
	flaw := &Flaw{Run: s[0].Run}
	switch {
	case mostlySame(inCall) && mostlySame(betweenCalls):
		flaw.Message = fmt.Sprintf("with Jitter: %g, the pauses hardly varied", flaw.Run.Want.Jitter)
	case mostlySame(inCall):
		flaw.Message = "the pauses of one call all used the same draw"
		flaw.Hint = "how often is a random number drawn?"
	case mostlySame(betweenCalls):
		flaw.Message = "call after call drew the same pauses"
		flaw.Hint = "where does the first random number come from?"
	default:
		return nil
	}
	return flaw
}

// loosely is the slack for a test of independence, which a generator seeded from the time meets only roughly.
const loosely = 0.08

func (s Sample) dependent(bar chance.Bar, inCall, betweenCalls []pair) *Flaw {
	related := func(pairs []pair) bool {
		_, byDifference := bar.Uneven(combine(pairs, -1), loosely+2*s.slack())
		_, bySum := bar.Uneven(combine(pairs, 1), loosely+2*s.slack())
		return byDifference || bySum
	}
	if related(inCall) {
		return &Flaw{Run: s[0].Run, Message: "where a pause falls in its window depends on the pause before"}
	}
	if related(betweenCalls) {
		return &Flaw{Run: s[0].Run, Message: "where a pause falls in its window depends on the call of Do before"}
	}
	return nil
}

// unjittered looks for a part of a sample that has no jitter at all.
func (s Sample) unjittered(bar chance.Bar) *Flaw {
	whole := s.where(func(d Draw) bool { return d.below == 1 })
	if !whole.Unmoved() || !bar.TooMany(len(whole), len(whole), 2*whole.slack()) {
		return nil
	}
	first := whole[0]
	if last := whole[len(whole)-1]; last.Pause != first.Pause {
		return &Flaw{Run: first.Run, Message: fmt.Sprintf("pauses %d to %d had no jitter", first.Pause, last.Pause)}
	}
	return &Flaw{Run: first.Run, Message: fmt.Sprintf("pause %d had no jitter in any call", first.Pause)}
}

func (s Sample) stuckAtCap(bar chance.Bar) *Flaw {
	cut := s.where(func(d Draw) bool { return d.below < 1 })
	if len(cut) == 0 {
		return nil
	}
	least := slices.MinFunc(cut, func(a, b Draw) int { return cmp.Compare(a.below, b.below) })
	free := len(cut.free())
	if !bar.TooFew(free, len(cut), least.below-cut.slack()) {
		return nil
	}
	flaw := &Flaw{
		Run:     least.Run,
		Message: "too few pauses fell below the cap",
		Hint:    "is the base capped before the jitter is drawn around it?",
		Label:   "below the cap",
		Want:    fmt.Sprintf("%.0f%% or more", 100*least.below),
		Got:     fmt.Sprintf("%d of %d", free, len(cut)),
	}
	if 10*free < len(cut) {
		flaw.Message = "the pauses stopped varying at the cap"
	}
	return flaw
}

// Uneven returns a flaw if the draws below the cap are not spread evenly, or nil.
func (s Sample) Uneven(bar chance.Bar) *Flaw {
	s = s.free()
	places := s.places()
	worst, found := bar.Uneven(places, s.slack())
	if !found {
		return nil
	}
	what := "the draws"
	if !slices.ContainsFunc(s, func(d Draw) bool { return d.Pause != s[0].Pause }) {
		what = fmt.Sprint("the draws for pause ", s[0].Pause)
	}
	low := max(slices.Min(places), 0)
	high := min(slices.Max(places), 1)
	if high-low < 0.85 { // thin tails, as of triangular draws, can leave a smaller gap by chance
		return &Flaw{
			Run:     s[0].Run,
			Message: what + " cover only a part of the window",
			Label:   fmt.Sprint(len(s), " draws"),
			Want:    "0%–100%",
			Got:     fmt.Sprintf("%.0f%%–%.0f%%", 100*low, 100*high),
		}
	}
	return &Flaw{
		Run:     s[0].Run,
		Message: what + " are not spread evenly over the window",
		Label:   fmt.Sprintf("in %.0f%%–%.0f%% of it", 100*worst.From, 100*worst.To),
		Want:    fmt.Sprintf("about %.0f", (worst.To-worst.From)*float64(len(s))),
		Got:     fmt.Sprintf("%d of %d", worst.Hits, len(s)),
	}
}
