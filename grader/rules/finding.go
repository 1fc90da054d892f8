package rules

import (
	"fmt"
	"time"
)

// A finding is a failure, or a situation that did not arise.
type finding struct {
	unmet   bool
	message string
	hint    string // replaces the rule's first hint
	stack   string // shows where, if not the stack of a panic or crash

	run   run
	focus int // the pause at fault, or 0
	last  int // the last pause to show, or 0 for all
	want  window
	drawn sample // if the windows were measured rather than worked out
	rows  []Row
}

// A window is the range that a pause may take. Without jitter it is a point.
type window struct{ low, high time.Duration }

func unmet(reason string) *finding { return &finding{unmet: true, message: reason} }

func (r run) fail(format string, args ...any) *finding {
	return &finding{run: r, message: fmt.Sprintf(format, args...)}
}

func (p play) fail(format string, args ...any) *finding { return p.run(0).fail(format, args...) }

func (f *finding) hinting(hint string) *finding {
	f.hint = hint
	return f
}

func (f *finding) at(stack string) *finding {
	f.stack = stack
	return f
}

// atPause points at a pause of the wrong length.
func (f *finding) atPause(n int, want time.Duration) *finding {
	return f.outside(n, window{want, want})
}

func (f *finding) outside(n int, want window) *finding {
	f.focus, f.want = n, want
	return f
}

// decision points at what Do did after call n, and leaves out what followed.
func (f *finding) decision(n int, want, got string) *finding {
	f.last = min(n, f.run.pauses())
	return f.row(fmt.Sprint("after call ", n), want, got)
}

// row adds a wrong fact below the pauses.
func (f *finding) row(label, want, got string) *finding {
	f.rows = append(f.rows, Row{Label: label, Want: want, Got: got, Wrong: true})
	return f
}

// span adds a wrong length of time below the pauses.
func (f *finding) span(label string, want, got time.Duration) *finding {
	f.rows = append(f.rows, spanRow(label, window{want, want}, got, true))
	return f
}
