package replay

import (
	"slices"
	"strings"

	"example.com/retrykata/internal/rounds/write/instrument"
)

// assignments writes the values that a step set, such as "delay = 1s", or "" if none has a short form.
func (s *step) assignments() string {
	var parts []string
	for i, value := range s.values[:min(len(s.values), len(s.Shown))] {
		if value != "" {
			parts = append(parts, s.Shown[i]+" = "+value)
		}
	}
	return strings.Join(parts, ", ")
}

// role says what a step did, for a rule's lines. It gives values only if they are those of the judged run.
func (s *step) role(withValues bool) string {
	switch {
	case s.callsFn:
		return "fn was called here"
	case s.waited > 0:
		return "time passed here"
	case s.Kind == instrument.Condition && s.taken:
		return "this condition held"
	case s.Kind == instrument.Condition && s.frame.passed(s):
		return "this condition did not hold"
	case s.Kind == instrument.Condition:
		return "this condition was tested"
	case s.Kind == instrument.Loop && s.taken && withValues && s.assignments() != "":
		return "the loop went on, with " + s.assignments()
	case s.Kind == instrument.Loop && s.taken:
		return "the loop went on"
	case s.Kind == instrument.Loop && s.frame.passed(s):
		return "the loop ended"
	case s.Kind == instrument.Choice:
		return "a case was chosen here"
	case s.Kind == instrument.Case:
		return "this case was chosen"
	case s.Kind == instrument.Return:
		return "a function returned from here"
	case s.Kind == instrument.Plain && s.Jumps:
		return "this skipped what follows"
	case s.Bare:
		return "declared here, with no value given"
	case s.Kind == instrument.Go:
		return "a goroutine was started here"
	case s.Kind == instrument.Declared:
		return "declared here, for all calls of Do"
	case withValues && s.assignments() != "":
		return "set here: " + s.assignments()
	case len(s.Shown) > 0:
		return "set here: " + strings.Join(s.Shown, ", ")
	case len(s.callees) > 0:
		return "the way there led through this call"
	}
	return "this ran on the way there"
}

// outcome says what came of a step, for a replay.
func (s *step) outcome() string {
	parts := []string{s.assignments()}
	switch {
	case s.Kind == instrument.Condition && s.taken:
		parts = append(parts, "true")
	case s.Kind == instrument.Condition && s.frame.passed(s):
		parts = append(parts, "false")
	case s.Kind == instrument.Loop && !s.taken && s.frame.passed(s):
		parts = append(parts, "the loop ends")
	}
	return joined(parts)
}

// passed reports whether a frame got beyond one of its steps, so that a branch not taken was really declined.
func (f *frame) passed(s *step) bool { return f.last != s }

func joined(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}
