package rules

import "example.com/retrykata/grader/scenario"

// A record is what has been played so far.
type record struct {
	traces []*scenario.Trace // by index in the plan
	lacks  scenario.Feature
}

// wanted advances the trials and returns the scenarios that they still need:
// every rule's next case first, so that each crash settles a rule.
func (r *record) wanted(trials []trial) (indexes []int) {
	longest, listed := 0, make([]bool, len(r.traces))
	for i := range trials {
		trials[i].advance(r)
		longest = max(longest, len(trials[i].open))
	}
	for turn := range longest {
		for _, t := range trials {
			if turn >= len(t.open) {
				continue
			}
			for _, index := range r.missing(t.open[turn]) {
				if !listed[index] {
					listed[index], indexes = true, append(indexes, index)
				}
			}
		}
	}
	return indexes
}

// missing returns the scenarios that a case still needs. After a crash it needs no more.
func (r *record) missing(h *hearing) (indexes []int) {
	for _, index := range h.indexes {
		switch trace := r.traces[index]; {
		case trace == nil:
			indexes = append(indexes, index)
		case len(indexes) == 0 && (trace.Abort == scenario.Stalled || trace.Abort == scenario.Killed):
			return nil
		}
	}
	return indexes
}

func (r *record) plays(h *hearing) []play {
	plays := make([]play, len(h.indexes))
	for i, index := range h.indexes {
		trace := r.traces[index]
		if trace == nil {
			trace = &scenario.Trace{Abort: scenario.Skipped}
		}
		plays[i] = newPlay(h.scenes[i], trace)
	}
	return plays
}

func (r *record) ofStub() (stub bool) {
	for _, trace := range r.traces {
		if trace != nil && len(trace.Records) > 0 && len(trace.Records[0].Calls) > 0 {
			return false
		}
		stub = stub || trace != nil && trace.IsStub()
	}
	return stub
}
