package replay

import (
	"slices"

	"example.com/retrykata/internal/rounds/write/instrument"
)

// A link leads from a step to one that had a part in it.
type link struct {
	to     *step
	weight float64 // the share of its nearness that the step hands on
	kind   linkKind
}

type linkKind int

const (
	byValue linkKind = iota
	byCondition
)

// The weights. A value says more than a condition that held, and that more than one that did not.
const (
	valueWeight  = 0.93
	holderWeight = 0.5  // a variable that only holds the Policy
	passedWeight = 0.65 // a branch that would have set the variable
	withinWeight = 0.85
	guardWeight  = 0.75
	callerWeight = 0.85
	olderWeight  = 0.95 // for each setter or guard in between
)

// The bounds of the walk.
const (
	mostOfAKind    = 8 // of one step's callees or guards, or one input's setters
	leastNearness  = 0.15
	mostStepsTaken = 3000
)

// links returns the steps that had a direct part in s.
func (s *step) links() (links []link) {
	for _, in := range s.inputs {
		links = append(links, in.links()...)
	}
	for _, callee := range s.callees[max(len(s.callees)-mostOfAKind, 0):] {
		if callee.returned != nil {
			links = append(links, link{callee.returned, 1, s.resultKind()})
		}
	}
	if s.within != nil {
		links = append(links, link{s.within, withinWeight, byCondition})
	}
	links = append(links, s.guardLinks()...)
	switch {
	case s.frame.caller == nil:
	case s.Kind == instrument.Function:
		links = append(links, link{s.frame.caller, 1, byValue})
	default:
		links = append(links, link{s.frame.caller, callerWeight, byCondition})
	}
	return links
}

func (s *step) guardLinks() (links []link) {
	weight := guardWeight
	for guard := s.guard; guard != nil && len(links) < mostOfAKind; guard = guard.guard {
		links = append(links, link{guard, weight, byCondition})
		weight *= olderWeight
	}
	return links
}

// resultKind is how the functions that a step calls have a part in it.
func (s *step) resultKind() linkKind {
	if s.Kind == instrument.Condition {
		return byCondition
	}
	return byValue
}

func (in input) links() (links []link) {
	weight := valueWeight
	if in.holder {
		weight = holderWeight
	}
	count := 0
	for set := in.setter; set != nil && count < mostOfAKind; set = set.earlier {
		count++
		switch {
		case len(set.step.callees) > 0 && set.earlier != nil && !set.passed:
			// A method of the answer's own has said for itself what it changed.
		case set.passed:
			links = append(links, link{set.step, weight * passedWeight, byValue})
		case set.step.Kind == instrument.Function:
			links = append(links, link{set.step, weight * callerWeight, byValue})
		default:
			links = append(links, link{set.step, weight, byValue})
			weight *= olderWeight
		}
	}
	return links
}

// nearness is how close each step is to the start, from 1 down.
type nearness map[*step]float64

// walkBack follows the links from a start, the nearest step first.
func walkBack(from start) nearness {
	type reached struct {
		step *step
		near float64
	}
	queue := []reached{{from.step, 1}} // the nearest last
	push := func(s *step, near float64) {
		at, _ := slices.BinarySearchFunc(queue, near, func(r reached, near float64) int {
			if r.near <= near {
				return -1
			}
			return 1
		})
		queue = slices.Insert(queue, at, reached{s, near})
	}
	for _, s := range from.also {
		push(s, valueWeight)
	}

	near := nearness{}
	end := from.end()
	for len(queue) > 0 && len(near) < mostStepsTaken {
		next := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if near[next.step] > 0 {
			continue
		}
		near[next.step] = next.near
		for _, l := range next.step.links() {
			weight := next.near * l.weight * from.leaning.on(l, next.step == from.step)
			if weight >= leastNearness && near[l.to] == 0 && l.to.index <= end {
				push(l.to, weight)
			}
		}
	}
	return near
}

// on weighs a link. Where a value was wrong, conditions count for less all the way back.
func (lean leaning) on(l link, first bool) float64 {
	switch {
	case l.kind == byCondition:
		return lean.conditions
	case first:
		return lean.values
	}
	return 1
}
