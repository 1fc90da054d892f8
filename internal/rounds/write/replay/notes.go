package replay

import (
	"slices"
	"strings"

	"example.com/retrykata/grader/evidence"
)

// note says how the replay differs from the run that was judged, if it does.
func (r *Recording) note() string {
	switch {
	case r.sampled():
		return "No single pause shows this: it takes many, compared. Here is how one run drew its pauses."
	case cutShort(r.trace):
		return "The recording was stopped here, as it was getting nowhere."
	case r.again == nil && r.failure.Stack != "" && r.failure.Stack == r.failure.Run.Play.Race:
		return "A data race is seen by the race detector, not in the order of steps. Here is one caller's run."
	case r.again == nil:
		return "It did not go wrong in this replay: chance, or an earlier call of Do, had a part in it."
	case len(r.trace.Events) == r.scenario().Recording.Most:
		return "The run was too long to record to its end."
	case !r.exact():
		return "Chance has a part in this, so the replay's figures differ from the report's: " + r.again.Message + "."
	}
	return ""
}

// wrongText says what the statement asks for in place of what happened.
func wrongText(found *evidence.Finding) string {
	for _, row := range slices.Backward(found.Evidence().Timeline) {
		switch {
		case !row.Wrong:
		case strings.HasPrefix(row.Label, "pause "):
			return "want " + row.Want
		case found.Event.Kind == evidence.PauseLength:
			return found.Message
		case strings.HasPrefix(row.Label, "after call "):
			return row.Label + ", want it to " + row.Want
		case row.Label == "calls" && row.Want == "1":
			return "want 1 call in all"
		case row.Label == "calls":
			return "want " + row.Want + " calls in all"
		case row.Label == "then waits" && row.WantTime == 0:
			return "want no wait"
		default:
			return row.Label + ": want " + row.Want
		}
	}
	return found.Message
}
