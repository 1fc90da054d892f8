package replay

import (
	"cmp"
	"maps"
	"slices"

	"example.com/retrykata/cmd/grade/internal/instrument"
)

// An outcome is a site, and whether its branch was taken.
type outcome struct {
	site  int
	taken bool
}

// outcomes returns all that happened in a history.
func (h *history) outcomes() map[outcome]bool {
	seen := map[outcome]bool{}
	for _, s := range h.steps {
		seen[outcome{s.site, s.taken}] = true
	}
	return seen
}

// A ranking scores the steps of one failure.
type ranking struct {
	start
	near     nearness
	cues     cues
	controls []map[outcome]bool
}

// What raises a step's score, beside its nearness.
const (
	nearbyNearness = 0.3 // at least, for a step that ran around the start
	cueBonus       = 0.7
	changeBonus    = 0.5 // it overwrites what the caller put in the Policy
	unusualBonus   = 1.0
	leastScore     = 0.3
)

// best returns a step for each of the most telling lines, with the start first.
func (r ranking) best(h *history, most int) []*step {
	near := maps.Clone(r.near)
	for _, s := range r.nearby {
		near[s] = max(near[s], nearbyNearness)
	}
	for _, s := range h.steps[:max(r.step.index, 0)] {
		near[s] = max(near[s], leastNearness)
	}
	scores := map[*step]float64{}
	for s := range near {
		if score := near[s] * r.interest(s); score >= leastScore {
			scores[s] = score
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b *step) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), b.index-a.index, a.site-b.site)
	})

	best := []*step{r.step}
	for _, s := range ranked {
		shown := slices.ContainsFunc(best, func(other *step) bool { return other.File == s.File && other.Line == s.Line })
		if !shown && len(best) < most {
			best = append(best, s)
		}
	}
	return best
}

// interest is what a step's nearness is multiplied by.
func (r ranking) interest(s *step) float64 {
	if s.Kind == instrument.Function {
		return 0
	}
	interest := 1.0
	if s.idle() {
		interest = 0.6
	}
	if r.cues.in(s.Site) != "" {
		interest += cueBonus
	}
	if slices.ContainsFunc(s.Writes, instrument.Variable.InPolicy) {
		interest += changeBonus
	}
	return interest * (1 + unusualBonus*r.unusual(s))
}

// idle reports whether a step only passes on what others decide.
func (s *step) idle() bool {
	switch s.Kind {
	case instrument.Case:
		return true
	case instrument.Plain, instrument.Return:
		return len(s.callees) > 0 || len(s.Reads)+len(s.Words) == 0 && s.Jumps
	}
	return false
}

// unusual is the share of the passing scenarios in which a step's site did not run that way.
func (r ranking) unusual(s *step) float64 {
	if len(r.controls) == 0 || s.index < 0 {
		return 0
	}
	without := 0
	for _, control := range r.controls {
		if !control[outcome{s.site, s.taken}] {
			without++
		}
	}
	return float64(without) / float64(len(r.controls))
}
