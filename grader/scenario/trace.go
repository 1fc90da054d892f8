package scenario

import "time"

// Never is the instant of something that did not happen. Other instants are
// measured from the start of their run.
const Never time.Duration = -1

// A Trace is what happened in a scenario. It holds facts, not verdicts.
type Trace struct {
	Records        []Record // one for each run that was started; none if aborted
	Lacks          []Lack
	CalledByWrap   bool   // Wrap itself called fn, RetryIf or OnRetry
	RetryOnChanged bool   // up to its capacity
	Raced          bool   // the race detector made a report, which it does once for each race
	Untidy         bool   // goroutines were left, so later scenarios may suffer
	Leak           string // their stacks, if the submission started them
	Abort          Abort
	Detail         string  // why it was aborted
	Stack          string  // where it was aborted
	Printed        int64   // bytes, by the process so far
	Events         []Event // if the scenario asked for them

	// Filled in by the parent of the process.
	Race   string // the race detector's first report
	Output string // what the submission printed
}

// LeakWithoutStacks is the Leak of a trace once a process has described enough of them.
const LeakWithoutStacks = "another goroutine was left"

// Abort says why a scenario has no records.
type Abort int

const (
	NotAborted Abort = iota
	Skipped          // it cannot be played here, or on this submission
	Stalled          // everything was blocked, and not on time
	Killed           // the process died or passed a limit
	OutOfTime        // earlier scenarios used up the time for all of them
	Unfinished       // it is still being played, and the trace only brings events
)

// A Record is what happened in one run.
type Record struct {
	Calls     []Call
	Hooks     []Hook
	Asked     []Seen        // the arguments of RetryIf
	Cancelled time.Duration // when the probe cancelled the context
	Frozen    time.Duration // when it stopped the clock
	Ending    Ending
	End       time.Duration
	Value     int // numbered as by Run.ValueOf
	Err       Result
	Panic     string
	Stack     string // of the panic
}

// Ending is how a run came to its end.
type Ending int

const (
	Stuck Ending = iota // nothing happened for a week
	Returned
	Passed   // a panic of fn came through with its value
	Panicked // with any other value
	Exited   // through runtime.Goexit
	Runaway  // the probe stopped it, far past Attempts
)

// A Call is one call of fn.
type Call struct {
	Start, End  time.Duration
	AfterDone   bool          // the caller's context was done at the start
	OwnArgument bool          // a wrapped fn got this run's argument
	OwnValue    bool          // its context held the caller's value
	Deadline    time.Duration // of its context; 0 is none
	SawDone     time.Duration // when its context ended, if while it ran
}

// A Hook is one call of OnRetry.
type Hook struct {
	At      time.Duration
	Attempt int
	Err     Seen
	Pause   time.Duration
}

// Seen identifies an error that the submission passed to a callback.
type Seen struct {
	Call int    // the latest call that returned this very error, or 0
	Text string // if none did
}

// Result describes the error that Do returned.
type Result struct {
	Nil              bool
	Text             string
	IsLast           bool // errors.Is finds the last error of fn
	AsLast           bool // errors.As yields what it yields for that error
	Canceled         bool
	DeadlineExceeded bool
}

// IsStub reports whether the trace is that of the untouched stub's Do.
func (t Trace) IsStub() bool {
	return len(t.Records) > 0 && len(t.Records[0].Calls) == 0 && t.Records[0].Err.Text == StubError
}
