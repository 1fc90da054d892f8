// Package scenario is the data that passes between the rules and the probe:
// a Scenario goes in and a Trace comes out. It is not public API.
package scenario

import "time"

// A Scenario is one situation to put a submission in.
type Scenario struct {
	Policy     Policy
	Runs       []Run
	Wrapped    bool // every run goes through one function made by Wrap
	Concurrent bool // the runs overlap, instead of following each other
	FindLeaks  bool // look for goroutines once the runs are over
	Process    Process
}

// Process says where a scenario has to be played.
type Process int

const (
	AnyProcess    Process = iota
	FirstProcess          // as the first scenario that it plays
	SecondProcess         // the same, in another process
	LaterProcess          // the same, in one that starts in a later second of real time
)

// Policy describes the value of the submission's own Policy type.
type Policy struct {
	Attempts     int
	Delay        time.Duration
	Multiplier   float64
	MaxDelay     time.Duration
	Jitter       float64
	RetryOn      []Err
	EmptyRetryOn bool // RetryOn is empty but not nil
	RetryIf      Predicate
	OnRetry      bool
	NilClock     bool
}

// A Run is one call of Do, or of the wrapped function.
type Run struct {
	After   time.Duration // since the run before it ended or, if concurrent, since the start
	Script  []Step        // the last step repeats for ever
	Context Context
	Uneven  bool   // each call takes another length of time, of a second or more
	Freeze  Moment // when Policy.Clock stops, for FreezeLength, while other time goes on
}

// FreezeLength is how long a frozen clock stands still.
const FreezeLength = time.Hour

// A Step is what fn does when it is called.
type Step struct {
	Takes  time.Duration
	Err    Err  // the zero Err is success
	Panic  bool // panic instead, with Err or else with a string
	Nested bool // fail with what the run before returned, if that holds Err
	Zero   bool // succeed with the zero value
	Again  int  // further calls that do the same
}

// A Moment lies some time into a call or the pause after it. Calls count from 1.
type Moment struct {
	Call  int
	After time.Duration
}

// Context describes the caller's context.
type Context struct {
	Background bool          // it never ends and holds no value
	Deadline   time.Duration // from the run's start; 0 is none, negative has passed
	Cause      bool          // it ends with a custom cause
	Cancel     Trigger
	At         Moment
}

// Trigger says what cancels the context, at Context.At.
type Trigger int

const (
	NoCancel Trigger = iota
	BeforeDo
	InCall
	InRetryIf
	InOnRetry
	InPause
	// AsPauseEnds has the clock sit out the first wait that reaches the moment,
	// and cancel before handing over the timer. A select finds both ready.
	AsPauseEnds
)

// Step returns what the given call does.
func (r Run) Step(call int) Step {
	step := r.scripted(call)
	if r.Uneven {
		mixed := (uint64(call)*uint64(call) + uint64(r.After)) * 0x9e3779b97f4a7c15
		step.Takes = time.Second + time.Duration(mixed>>24) // up to 18 minutes
	}
	return step
}

func (r Run) scripted(call int) Step {
	for _, step := range r.Script {
		if call -= 1 + step.Again; call <= 0 {
			return step
		}
	}
	return r.Script[len(r.Script)-1]
}

// ValueOf is what the given call returns beside its error. Each call has its own.
func (r Run) ValueOf(call int) int {
	if r.Step(call).Zero {
		return 0
	}
	return 100 + call
}
