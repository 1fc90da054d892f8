package replay

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// A story is one run of a history, told as the steps of a replay.
type story struct {
	*history
	files  []*submission.File
	run    *model.Run // as it went in the replay
	start  *step
	wrong  string // what to say at the start, if it went wrong there
	near   nearness
	marked []*step
}

// A row is a step of the replay, with what decides whether there is room for it.
type row struct {
	result.Step
	step  *step // nil for the scenario's own doing
	calls int   // that had begun
}

// rows returns every step of the run that is worth showing.
func (st story) rows() (rows []row) {
	var began time.Duration
	if m := st.find(scenario.RunBegan, st.run.Index, 0); m != nil {
		began = m.Time
	}
	marks := slices.DeleteFunc(slices.Clone(st.marks), func(m *mark) bool { return m.Owner != st.run.Index })
	notes := st.notesByStep(marks)

	calls := 0
	tellMarks := func(before int) {
		for ; len(marks) > 0 && marks[0].before <= before; marks = marks[1:] {
			m := marks[0]
			if m.Kind == scenario.CallBegan {
				calls = m.Number
			}
			if m.Kind == scenario.CallBegan && len(rows) > 0 {
				rows[len(rows)-1].calls = calls
			}
			if m.step == nil && st.noteOn(m) != "" {
				shown := result.Step{Time: evidence.Brief(m.Time - began), Note: st.noteOn(m)}
				rows = append(rows, row{Step: shown, calls: calls})
			}
		}
	}
	for i, s := range st.steps {
		tellMarks(i)
		if st.shows(s, len(notes[s]) > 0) {
			shown := st.show(s, began, st.note(s, notes[s], calls))
			rows = append(rows, row{shown, s, calls})
		}
	}
	tellMarks(len(st.steps))
	return rows
}

func (st story) notesByStep(marks []*mark) map[*step][]string {
	notes := map[*step][]string{}
	for _, m := range marks {
		note := st.noteOn(m)
		if note != "" && m.step != nil {
			notes[m.step] = append(notes[m.step], note)
		}
	}
	return notes
}

func (st story) show(s *step, runBegan time.Duration, note string) result.Step {
	line := st.files[s.File].AtLine(s.Line, "")
	shown := result.Step{File: line.File, Line: line.Line, Source: line.Source, Note: note}
	shown.Marked = slices.Contains(st.marked, s)
	if s.frame.run == st.run.Index {
		shown.Time = evidence.Brief(s.time - runBegan)
	}
	if s == st.start {
		shown.Wrong = st.wrong
	}
	return shown
}

func (st story) onMarkedLine(s *step) bool { return slices.ContainsFunc(st.marked, s.sharesLine) }

// shows leaves out other runs, declarations, and what helpers do that has no bearing on the start.
func (st story) shows(s *step, noted bool) bool {
	const bearing = 0.6
	switch {
	case s == st.start || slices.Contains(st.marked, s):
		return true
	case s.frame.run != st.run.Index || s.Kind == instrument.Function:
		return false
	case noted || s.waited > 0 || st.onMarkedLine(s):
		return true
	case s.Bare:
		return false
	}
	return st.called[s.frame.function] || len(st.called) == 0 || st.near[s] >= bearing
}

func (st story) note(s *step, fromProbe []string, calls int) string {
	if len(fromProbe) > 0 && s.Kind == instrument.Plain {
		return joined(fromProbe) // which says what the variables got
	}
	parts := append(slices.Clone(fromProbe), s.outcome())
	switch {
	case s.waited == 0:
	case calls > 0 && calls < len(st.run.Calls) && s.waited == st.run.Pause(calls):
		parts = append(parts, fmt.Sprintf("pause %d: %s", calls, evidence.Brief(s.waited)))
	default:
		parts = append(parts, "waits "+evidence.Brief(s.waited))
	}
	return joined(parts)
}

func (st story) noteOn(m *mark) string {
	r := st.run
	switch m.Kind {
	case scenario.CallBegan:
		return fmt.Sprintf("call %d: %s", m.Number, evidence.CallOutcome(r.Step(m.Number)))
	case scenario.OnRetryRan:
		if m.Number >= 1 && m.Number <= len(r.Hooks) {
			hook := r.Hooks[m.Number-1]
			return fmt.Sprintf("OnRetry gets %d, %s, %s", hook.Attempt, seenText(hook.Err), evidence.Brief(hook.Pause))
		}
	case scenario.RetryIfRan:
		if m.Number >= 1 && m.Number <= len(r.Asked) {
			return "RetryIf gets " + seenText(r.Asked[m.Number-1])
		}
	case scenario.ContextCancelled:
		return "ctx is cancelled"
	case scenario.RunEnded:
		return endingText(r)
	}
	return ""
}

func seenText(seen scenario.Seen) string {
	if seen.Call > 0 {
		return fmt.Sprint("the error of call ", seen.Call)
	}
	return seen.Text
}

func endingText(r *model.Run) string {
	switch {
	case r.Ending == scenario.Passed || r.Ending == scenario.Panicked:
		return "Do panics: " + r.Panic
	case r.Ending == scenario.Runaway:
		return "the grader stops it"
	case !r.Returned():
		return ""
	case r.Err.Nil:
		return "Do returns a nil error"
	}
	return "Do returns " + cmp.Or(quoted(r.Err.Text), "an error")
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return `the error "` + text + `"`
}
