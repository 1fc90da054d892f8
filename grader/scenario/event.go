package scenario

import "time"

// Recording asks for the events of a scenario. The zero value asks for none, as in all that is judged.
type Recording struct {
	Most int // events to keep
	// Fatal says that the process is expected to die or spin. Each event is then
	// sent as it happens, and the process ends once it has all that it may keep.
	Fatal bool
}

// An Event is one entry in the record of a replay.
type Event struct {
	Kind   EventKind
	Owner  int           // the frame, from 1; for the probe's own events, the index of the run
	Number int           // the site; for the probe's own events, the call or the hook, from 1
	Time   time.Duration // since the scenario began
	Text   string
}

// EventKind says what happened.
type EventKind int

// These come from the answer's code. A site is a statement, and a frame is one call of a function.
const (
	Entered  EventKind = iota // a function
	Left                      // that function
	Reached                   // a site
	Assigned                  // the site has set its variables
	Took                      // the site's branch
	Valued                    // Text is the next variable of the frame's last event

	// These come from the probe.

	RunBegan
	CallBegan
	CallEnded
	RetryIfRan
	OnRetryRan
	ContextCancelled
	RunEnded
	WrapCalled // fn or a callback, before there was any run
	Abandoned  // the recorder ended the process, which was getting nowhere
)

func (e *Event) visit(w *wire) {
	numbers(w, &e.Kind)
	numbers(w, &e.Owner, &e.Number)
	numbers(w, &e.Time)
	w.texts(&e.Text)
}
