package replay

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/rounds/write/instrument"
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
	policy   scenario.Policy
	figure   time.Duration // the length of the wrong pause, if that is what it is about
	least    float64       // the score that earns a line
}

// A step's score is its nearness times its interest.
const (
	nearbyNearness = 0.3  // at least, for a step that ran around the start
	cuedNearness   = 0.55 // the same, if it names a cue

	idleShare   = 0.5
	staleShare  = 0.6 // a test that did not hold, before the call that led to the start
	cueBonus    = 0.6
	checkBonus  = 0.2 // it tests any field of Policy, and can leave
	changeBonus = 0.5 // it changes what the caller put in the Policy
	figureBonus = 0.7 // the wrong length first shows in it, or time passed in it

	leastScore       = 0.4
	leastBesideStack = 0.6 // a stack has said much already
)

// best returns a step for each of the most telling lines, with the start first.
func (r ranking) best(h *history, most int) []*step {
	near := maps.Clone(r.near)
	end := r.end()
	for _, s := range r.nearby {
		if s.index > end {
			break
		}
		near[s] = max(near[s], nearbyNearness)
		if r.cues.in(s.Site) != "" {
			near[s] = max(near[s], cuedNearness)
		}
	}
	for _, s := range h.steps[:max(r.step.index, 0)] {
		near[s] = max(near[s], leastNearness, nearbyNearness*r.unusual(s))
	}
	scores := map[*step]float64{}
	for s := range near {
		score := near[s] * r.interest(s)
		if score >= r.least {
			scores[s] = score
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b *step) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), b.index-a.index, a.site-b.site)
	})

	best := []*step{r.step}
	for _, s := range ranked {
		if len(best) < most && !slices.ContainsFunc(best, s.sharesLine) {
			best = append(best, s)
		}
	}
	return best
}

func (s *step) sharesLine(other *step) bool { return s.File == other.File && s.Line == other.Line }

func (r ranking) interest(s *step) float64 {
	setsPolicy := len(s.Shown) > 0 && slices.ContainsFunc(s.Writes, instrument.Variable.InPolicy)
	if s.Kind == instrument.Function || setsPolicy && r.keepsPolicy(s) && r.unusual(s) == 0 {
		return 0
	}
	interest := 1.0
	if s.idle() {
		interest = idleShare
	}
	switch {
	case r.cues.in(s.Site) != "":
		interest += cueBonus
	case s.Kind == instrument.Condition && s.Jumps && slices.ContainsFunc(s.Words, instrument.InPolicy):
		interest += checkBonus
	}
	if setsPolicy {
		interest += changeBonus
	}
	if r.near[s] > 0 && r.originates(s) || slices.Contains(r.also, s) {
		interest += figureBonus
	}
	if s.Kind == instrument.Condition && !s.taken && len(r.nearby) > 0 && s.index < r.nearby[0].index {
		interest *= staleShare
	}
	return interest * (1 + r.unusual(s))
}

// idle reports whether a step only passes on what others decide.
func (s *step) idle() bool {
	names := func(words ...string) bool {
		return slices.ContainsFunc(s.Words, func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case s.Kind == instrument.Case || s.Bare:
		return true
	case s.Kind == instrument.Condition:
		return !s.taken && !s.Jumps
	case s.Computes:
		return false
	case s.Kind == instrument.Return && !s.Forwards:
		return len(s.Reads) == 0 || len(s.Words) == 0
	}
	return s.Forwards && len(s.callees) > 0 || names("Timer", "Ticker", "Reset", "time.Duration", "make")
}

// keepsPolicy reports whether a step leaves fields as the caller set them, as p.Delay = cmp.Or(p.Delay, d) may.
func (r ranking) keepsPolicy(s *step) bool {
	for i, name := range s.Shown {
		field := name[strings.LastIndex(name, ".")+1:]
		given := reflect.ValueOf(r.policy).FieldByName(field)
		if i >= len(s.values) || !given.IsValid() || s.values[i] != fmt.Sprint(given) {
			return false
		}
	}
	return true
}

// originates reports whether a step came to the wrong length from values that were not that.
func (r ranking) originates(s *step) bool {
	const returnsToFollow = 3
	return r.holdsFigure(s) && !r.fedFigure(s, returnsToFollow)
}

// fedFigure reports whether a step got the wrong length from another, perhaps by way of some returns.
func (r ranking) fedFigure(s *step, depth int) bool {
	return depth > 0 && slices.ContainsFunc(s.links(), func(l link) bool {
		fromCallee := l.to.Kind == instrument.Return
		return l.kind == byValue && (r.holdsFigure(l.to) || fromCallee && r.fedFigure(l.to, depth-1))
	})
}

// holdsFigure allows for a length that is kept in a float.
func (r ranking) holdsFigure(s *step) bool {
	return r.figure != 0 && slices.ContainsFunc(s.values, func(value string) bool {
		return value == r.figure.String() || value == strconv.FormatFloat(float64(r.figure), 'g', 6, 64)
	})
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
