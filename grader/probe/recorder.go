package probe

import (
	"sync"
	"time"

	"example.com/retrykata/grader/scenario"
)

// recording is nil except in a replay. It is a plain variable, since the race
// detector would take an atomic one for an order among the callers.
var recording *recorder

// mostWithoutCall is how many events show that an answer spins.
const mostWithoutCall = 3000

// A recorder keeps the events of one scenario.
type recorder struct {
	scenario.Recording
	witness Witness
	start   time.Time

	mu          sync.Mutex
	events      []scenario.Event // that have not been sent
	count       int
	withoutCall int
	frames      int
}

// record starts to record the next scenario, if that asks for it. A process that only judges writes nothing here.
func (p *prober) record(asked scenario.Recording) {
	if asked.Most == 0 && p.recorder == nil {
		return
	}
	witness, _ := p.observer.(Witness)
	p.recorder = &recorder{Recording: asked, witness: witness, start: time.Now()}
	recording = p.recorder
}

func (r *recorder) add(kind scenario.EventKind, owner, number int, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.count == r.Most {
		return
	}
	r.count++
	r.withoutCall++
	if kind == scenario.CallBegan {
		r.withoutCall = 0
	}
	event := scenario.Event{Kind: kind, Owner: owner, Number: number, Time: time.Since(r.start), Text: text}
	if !r.Fatal || r.witness == nil {
		r.events = append(r.events, event)
		return
	}
	r.witness.Recorded(event, r.count == r.Most || r.withoutCall == mostWithoutCall)
}

// kept returns the events so far. The recorder may be nil.
func (r *recorder) kept() []scenario.Event {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.events
}

// note records what the probe did in a run.
func (r *run) note(kind scenario.EventKind, number int) { r.trial.note(kind, r.index, number) }

func (p *prober) note(kind scenario.EventKind, run, number int) {
	if p.recorder != nil {
		p.recorder.add(kind, run, number, "")
	}
}

// A Frame records one call of one of the answer's functions. The calls of its
// methods are written into the answer. On a nil Frame they do nothing.
type Frame struct {
	// Leave records the end of the call. To defer a method, the compiler would make a function for each use.
	Leave func()

	recorder *recorder
	id       int
}

// Enter returns the Frame for a call that is starting, or nil if nothing is being recorded.
func Enter(site int) *Frame {
	r := recording
	if r == nil {
		return nil
	}
	r.mu.Lock()
	r.frames++
	f := &Frame{recorder: r, id: r.frames}
	full := r.count == r.Most
	r.mu.Unlock()
	if full {
		return nil
	}
	f.Leave = func() { f.add(scenario.Left, 0, "") }
	return f.add(scenario.Entered, site, "")
}

// Reach records that a statement starts.
func (f *Frame) Reach(site int) *Frame { return f.add(scenario.Reached, site, "") }

// Assign records that a statement has set its variables.
func (f *Frame) Assign(site int) *Frame { return f.add(scenario.Assigned, site, "") }

// Take records that a branch was taken.
func (f *Frame) Take(site int) *Frame { return f.add(scenario.Took, site, "") }

// Value records the next variable of the last event.
func (f *Frame) Value(value any) *Frame { return f.add(scenario.Valued, 0, describe(value)) }

func (f *Frame) add(kind scenario.EventKind, site int, text string) *Frame {
	if f != nil {
		f.recorder.add(kind, f.id, site, text)
	}
	return f
}
