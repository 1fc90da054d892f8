package watch

import (
	"fmt"
	"io"
	"sync"

	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
)

// A View shows each result, and more of it when a key is pressed.
type View struct {
	Out  io.Writer
	Quit func()

	mu      sync.Mutex
	keys    bool
	shown   report.Progress
	lastRun *result.Result // so that a typo does not reset the comparison
	hinted  string         // the rule that shown.Hints counts for
}

// UseKeys has the view offer its keys, and write to the keyboard's screen.
func (v *View) UseKeys(screen io.Writer) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.keys = true
	v.Out = screen
}

// Show shows a new result. It is nil if the grader failed, and has said why.
func (v *View) Show(r *result.Result) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if r == nil {
		v.shown.Now = nil
		v.footer()
		return
	}
	v.shown = report.Progress{Before: v.lastRun, Now: r, Hints: v.shown.Hints}
	if len(r.Problems) == 0 {
		v.lastRun = r
	}
	if len(r.FixOrder) > 0 && r.FixOrder[0] != v.hinted {
		v.hinted = r.FixOrder[0]
		v.shown.Hints = 0
	}
	v.draw()
}

const (
	ctrlC = 3
	ctrlD = 4
)

// Press acts on a key.
func (v *View) Press(key byte) {
	if key == 'q' || key == ctrlC || key == ctrlD {
		v.Quit()
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.shown.Now == nil {
		return
	}
	switch key {
	case 'h':
		v.shown.Hints++
		v.shown.List = false
		v.shown.Replay = false
	case 'l':
		v.shown.List = !v.shown.List
		v.shown.Replay = false
	case 'r':
		v.shown.Replay = !v.shown.Replay
		v.shown.List = false
	default:
		return
	}
	v.draw()
}

// A screen that cannot be written to is no reason to stop watching.
func (v *View) draw() {
	_ = v.shown.Write(v.Out)
	v.footer()
}

func (v *View) footer() {
	if v.keys {
		fmt.Fprint(v.Out, "\nWatching for saves.  h: next hint   r: replay   l: list of rules   q: quit\n")
		return
	}
	switch now := v.shown.Now; {
	case now == nil || len(now.FixOrder) == 0:
	case now.Fix != nil:
		fmt.Fprintf(v.Out, "\nFor lines and hints: %s --hints\n", report.Command())
	default:
		fmt.Fprintf(v.Out, "\nMore hints: %s explain %s\n", report.Command(), v.hinted)
	}
	fmt.Fprint(v.Out, "\nWatching for saves. Ctrl-C stops.\n")
}
