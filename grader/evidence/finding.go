// Package evidence puts what a check found into words and a timeline. It is not public API.
package evidence

import (
	"fmt"
	"strconv"
	"time"

	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

// A Symptom is a kind of finding. Two findings are alike if they point to the same Symptom.
type Symptom struct {
	Hint     string   // if there is one that always fits
	FollowUp Question // the same

	// YieldsTo lists the rules that are charged instead, if the symptom shows only with one of their values.
	// A symptom of a core rule also yields to every rule of a later stage.
	YieldsTo []string
	// InLaterStages is the rule to charge in place of those, if they are not what it is about.
	InLaterStages string
	// Family names symptoms that one mistake can show as, such as one call too many and no end of calls.
	Family string
	// Whole marks a symptom that a plainer scenario need not show, such as a bias in a large sample.
	Whole bool
}

// Akin reports whether one mistake could show as either symptom.
func (s *Symptom) Akin(other *Symptom) bool {
	return s == other || s.Family != "" && s.Family == other.Family
}

// A Question is something for an interviewer to ask.
type Question struct {
	Ask       string `json:"ask"`
	GoodReply string `json:"good_reply"`
}

// A Finding is one thing that a run did wrong.
type Finding struct {
	Symptom  *Symptom
	Run      *model.Run
	Message  string
	Hint     string   // fits this finding better than the symptom's
	FollowUp Question // the same
	Stack    string   // shows where, if not the stack of a panic or crash
	// Figures tell this finding from another with the same symptom.
	Figures []float64
	Event   Event // that was wrong

	lastPause  int // to show, if not all
	wrongPause bool
	rows       []Row
}

// In reports the symptom in a run.
func (s *Symptom) In(r *model.Run, format string, args ...any) *Finding {
	return &Finding{
		Symptom:   s,
		Run:       r,
		Message:   fmt.Sprintf(format, args...),
		Hint:      s.Hint,
		FollowUp:  s.FollowUp,
		lastPause: r.Pauses(),
	}
}

// Hinting sets a hint that fits what was seen.
func (f *Finding) Hinting(hint string) *Finding {
	f.Hint = hint
	return f
}

// At sets the stacks that show where it happened.
func (f *Finding) At(stack string) *Finding {
	f.Stack = stack
	return f
}

// Pause points at a pause of the wrong length.
func (f *Finding) Pause(n int) *Finding {
	f.lastPause = n
	f.wrongPause = true
	return f.About(PauseLength, n)
}

// Decision points at what Do did after call n, and leaves out what followed.
func (f *Finding) Decision(n int, want, got string) *Finding {
	f.lastPause = min(n, f.Run.Pauses())
	return f.About(ExtraCall, n+1).Row(fmt.Sprint("after call ", n), want, got)
}

// Calls points at the number of calls.
func (f *Finding) Calls(want int) *Finding {
	got := len(f.Run.Calls)
	f.Figures = []float64{float64(got)}
	f.About(EarlyReturn, got)
	if got > want {
		f.About(ExtraCall, want+1)
	}
	if f.Run.Ending == scenario.Runaway {
		return f.Row("calls", strconv.Itoa(want), fmt.Sprint("over ", got))
	}
	return f.Row("calls", strconv.Itoa(want), strconv.Itoa(got))
}

// Result points at the error that Do returned.
func (f *Finding) Result(want string) *Finding {
	f.About(WrongResult, len(f.Run.Calls))
	if f.Run.Err.Nil {
		return f.Row("error", want, "nil")
	}
	return f.Row("error", want, f.Run.Err.Text)
}

// Row adds a wrong fact below the pauses.
func (f *Finding) Row(label, want, got string) *Finding {
	f.rows = append(f.rows, Row{Label: label, Want: want, Got: got, Wrong: true})
	return f
}

// Span adds a wrong length of time below the pauses.
func (f *Finding) Span(label string, want, got time.Duration) *Finding {
	f.rows = append(f.rows, spanRow(label, model.Exactly(want), got, true))
	return f
}
