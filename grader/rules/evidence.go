package rules

import (
	"cmp"
	"fmt"
	"time"

	"example.com/retrykata/grader/scenario"
)

// Evidence shows a failure: the scenario, and wanted beside actual.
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

func (f *finding) evidence() *Evidence {
	r := f.run
	return &Evidence{
		Policy:   policyLiteral(r.Policy),
		Story:    r.story(),
		Timeline: append(f.pauseRows(), f.rows...),
		Output:   r.play.Output,
		Stack:    cmp.Or(f.stack, r.Stack, r.play.Stack),
	}
}

// pauseRows shows the first pause and the few that lead up to the fault.
func (f *finding) pauseRows() []Row {
	const leadUp = 4
	r, rows := f.run, []Row{}
	last, wanted := cmp.Or(f.focus, f.last, r.pauses()), r.wantCalls()-1
	for n := 1; n <= last; n++ {
		if n == 2 && last > leadUp+2 {
			rows, n = append(rows, Row{Label: "…"}), last-leadUp+1
		}
		label := fmt.Sprint("pause ", n)
		switch {
		case n == f.focus:
			rows = append(rows, spanRow(label, f.want, r.pause(n), true))
		case n > wanted || r.Calls[n].AfterDone:
			rows = append(rows, Row{Label: label, Want: "none", Got: brief(r.pause(n)), GotTime: r.pause(n)})
		default:
			rows = append(rows, spanRow(label, f.windowOf(n), r.pause(n), false))
		}
	}
	return rows
}

func (f *finding) windowOf(pause int) window {
	for _, d := range f.drawn {
		if d.pause == pause && d.run.Record == f.run.Record {
			return d.window
		}
	}
	return windowAround(base(f.run.Policy, pause), f.run.Policy)
}

func windowAround(base time.Duration, p scenario.Policy) window {
	return window{scale(base, 1-p.Jitter), min(scale(base, 1+p.Jitter), capOf(p))}
}

func (w window) String() string {
	if w.low == w.high {
		return brief(w.low)
	}
	return brief(w.low) + "–" + brief(w.high)
}

func spanRow(label string, want window, got time.Duration, wrong bool) Row {
	nearest := min(max(got, want.low), want.high)
	row := Row{Label: label, Want: want.String(), Got: brief(got), WantTime: nearest, GotTime: got, Wrong: wrong}
	switch {
	case wrong && got > nearest:
		row.Note = brief(got-nearest) + " too long"
	case wrong && got < nearest:
		row.Note = brief(nearest-got) + " too short"
	}
	return row
}
