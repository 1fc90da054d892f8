// Package scenario is the data that passes between the judge and the probe:
// a Scenario goes in and a Trace comes out. It is not public API.
package scenario

import (
	"slices"
	"time"
)

// A Scenario is one situation to put a submission in.
type Scenario struct {
	Policy     Policy
	Runs       []Run
	Types      Types
	Wrapped    bool // every run goes through one function made by Wrap
	Concurrent bool // the runs overlap, instead of following each other
	Process    Process
	Recording  Recording
}

// Types names the type arguments of Do and Wrap.
type Types int

const (
	Ints       Types = iota // In is string, and T and Out are int
	Interfaces              // all are any
	Pointers
	Slices
)

// Process says where a scenario has to be played.
type Process int

const (
	AnyProcess    Process = iota
	FirstProcess          // as the first scenario that it plays
	SecondProcess         // the same, in another process
	LaterProcess          // the same, in one that starts in a later second of real time
)

// A Run is one call of Do, or of the wrapped function.
type Run struct {
	After     time.Duration // since the run before it ended or, if concurrent, since the start
	Script    []Step        // the last step repeats for ever
	Context   Context
	Argument  Argument
	Freeze    Moment // when Policy.Clock stops, for FreezeLength, while other time goes on
	Uneven    bool   // each call takes another length of time, of a second or more
	Inside    bool   // it is made by the fn of another Do
	Bystander bool   // it is there for its effect on the others, and is not judged
}

// Argument says what the wrapped function is given.
type Argument int

const (
	OwnArgument    Argument = iota // a value that no other run has
	SharedArgument                 // the same value in every run
	ZeroArgument
)

// FreezeLength is how long a stopped clock stands still.
const FreezeLength = time.Hour

// A Step is what fn does when it is called.
type Step struct {
	Takes      time.Duration
	Err        Err   // the zero Err is success
	Panic      Panic // what it panics with instead of returning
	Secondhand bool  // it fails with the error that another Do made of Err
	Zero       bool  // it succeeds with the zero value
	Again      int   // further calls that do the same
}

// Fails reports whether the step returns an error.
func (s Step) Fails() bool { return s.Err.Sentinel != NoError && s.Panic == NoPanic }

// Succeeds reports whether the step returns a nil error.
func (s Step) Succeeds() bool { return s.Err.Sentinel == NoError && s.Panic == NoPanic }

// Panic names the value of a panic.
type Panic int

const (
	NoPanic Panic = iota
	PanicString
	PanicError
	PanicRuntimeError
	PanicSlice
)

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

	// The rest sit out the pause and then cancel, so that a select finds both ready.

	InTimer      // the clock does, before it hands over a timer
	InDone       // the context does, when its Done method is called
	InSecondDone // the same, but it lets one call of Done go by
)

// BothReady reports whether the trigger ends the pause and the context together.
func (t Trigger) BothReady() bool { return t >= InTimer }

// Step returns what the given call does.
func (r *Run) Step(call int) Step {
	step := r.scripted(call)
	if r.Uneven {
		mixed := (uint64(call)*uint64(call) + uint64(r.After)) * 0x9e3779b97f4a7c15
		step.Takes = time.Second + time.Duration(mixed>>24) // up to 18 minutes
	}
	if r.Context.Cancel == InCall && r.Context.At.Call == call {
		// The call outlasts the cancel, or a Do that walks away from it would seem to have waited.
		step.Takes = max(step.Takes, r.Context.At.After+time.Microsecond)
	}
	return step
}

func (r *Run) scripted(call int) Step {
	for _, step := range r.Script {
		call -= 1 + step.Again
		if call <= 0 {
			return step
		}
	}
	return r.Script[len(r.Script)-1]
}

// ValueOf numbers the value that the given call returns. Each call has its own, and 0 is the zero value.
func (r *Run) ValueOf(call int) int {
	if r.Step(call).Zero {
		return 0
	}
	return 100 + call
}

// Clone returns a copy that shares nothing with s.
func (s Scenario) Clone() Scenario {
	s.Policy.RetryOn = slices.Clone(s.Policy.RetryOn)
	s.Runs = slices.Clone(s.Runs)
	for i := range s.Runs {
		s.Runs[i].Script = slices.Clone(s.Runs[i].Script)
	}
	return s
}

// Cost estimates the time that playing s takes, counted in calls.
func (s Scenario) Cost() int {
	perRun := 6
	if s.Concurrent {
		perRun = 20
	}
	cost := 10
	for _, run := range s.Runs {
		calls := 1
		for calls < s.Policy.Attempts && calls != run.Context.At.Call && run.scripted(calls).Fails() {
			calls++
		}
		if run.Uneven {
			calls += calls / 4 // each takes time, and so a timer
		}
		cost += perRun + calls
	}
	return cost
}
