package evidence

import (
	"cmp"
	"fmt"
	"time"

	"example.com/retrykata/grader/model"
)

// Evidence shows a failure: the scenario, and wanted beside actual. What is wanted always comes from the statement.
type Evidence struct {
	Policy   string `json:"policy"` // as Go
	Story    string `json:"story"`
	Timeline []Row  `json:"timeline"`
	Output   string `json:"output,omitempty"` // what the submission printed
	Stack    string `json:"-"`
}

// A Row is one line of a timeline. Lengths of time also come as numbers, to be drawn.
type Row struct {
	Label    string        `json:"label"`
	Want     string        `json:"want"`
	Got      string        `json:"got"`
	WantTime time.Duration `json:"want_ns,omitempty"`
	GotTime  time.Duration `json:"got_ns,omitempty"`
	Wrong    bool          `json:"wrong,omitempty"`
	Note     string        `json:"note,omitempty"`
}

// Evidence shows the finding.
func (f *Finding) Evidence() *Evidence {
	r := f.Run
	return &Evidence{
		Policy:   PolicyLiteral(r.Play.Policy),
		Story:    story(r),
		Timeline: append(f.pauseRows(), f.rows...),
		Output:   r.Play.Output,
		Stack:    cmp.Or(f.Stack, r.Stack, r.Play.Stack),
	}
}

// pauseRows shows the first pause and the few that lead up to the fault.
func (f *Finding) pauseRows() []Row {
	const leadUp = 4
	rows := []Row{}
	for n := 1; n <= f.lastPause; n++ {
		if n == 2 && f.lastPause > leadUp+2 {
			rows = append(rows, Row{Label: "…"})
			n = f.lastPause - leadUp + 1
		}
		rows = append(rows, f.pauseRow(n))
	}
	return rows
}

func (f *Finding) pauseRow(n int) Row {
	r := f.Run
	label := fmt.Sprint("pause ", n)
	got := r.Pause(n)
	if !r.Want.Valid() || n >= r.WantCalls() || r.Calls[n].AfterDone {
		return Row{Label: label, Want: "none", Got: Brief(got), GotTime: got}
	}
	return spanRow(label, r.Want.Window(n), got, f.wrongPause && n == f.lastPause)
}

func spanRow(label string, want model.Window, got time.Duration, wrong bool) Row {
	nearest := min(max(got, want.Low), want.High)
	row := Row{Label: label, Want: Brief(want.Low), Got: Brief(got), WantTime: nearest, GotTime: got, Wrong: wrong}
	if high := Brief(want.High); high != row.Want {
		row.Want += "–" + high
	}
	switch {
	case wrong && got > nearest:
		row.Note = Brief(got-nearest) + " too long"
	case wrong && got < nearest:
		row.Note = Brief(nearest-got) + " too short"
	}
	return row
}
