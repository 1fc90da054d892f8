package play

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"syscall"

	"example.com/retrykata/grader/scenario"
)

// An ending is why a child stopped before its last scenario was over.
type ending struct {
	trace scenario.Trace // of the scenario that it did not finish
	blame blame
	fault error // if there is one, then not even a repeat makes this the submission's doing

	bareExit bool // only os.Exit, or something outside, can have done it
}

// blame says what more it takes to charge an ending to the submission.
type blame int

const (
	certain    blame = iota // nothing: the Go runtime or the probe saw it happen
	ifHealthy               // that a right answer does not end so on this machine
	ifRepeated              // that too, and that a second process ends with no better evidence
)

// remains are the evidence that a child leaves.
type remains struct {
	log
	limit    string // that it passed, if any
	state    string
	exitCode int    // -1 if a signal ended it
	memory   uint64 // the most that it was seen to use
	head     string // the start of what it printed in the last scenario
	tail     string // the end of that, and often the whole
}

func (c *child) remains(l log, limit string) remains {
	end := size(c.output)
	return remains{
		log: l, limit: limit, memory: c.Usage().Memory,
		state: c.cmd.ProcessState.String(), exitCode: c.cmd.ProcessState.ExitCode(),
		head: excerpt(c.output, l.printed, end, keptOutput),
		tail: excerpt(c.output, max(l.printed, end-searched), end, searched),
	}
}

// ExitedDetail starts the Detail of a trace whose process ended itself.
const ExitedDetail = "it ended the whole process"

// These are the exit codes with which the Go runtime and the race detector give up.
const (
	runtimeExit  = 2
	detectorExit = 66
)

var (
	signalReport = regexp.MustCompile(`(?m)^SIG[A-Z]+: `)
	crashReport  = regexp.MustCompile(`(?m)(?:^|[^\t])(panic: |fatal error: |runtime: goroutine stack exceeds)`)

	// ownCrash is the first line of a crash that only a program's own code can cause.
	ownCrash = regexp.MustCompile(`^(panic: |fatal error: (stack overflow|concurrent map|sync: |.*synctest))`)
)

func postMortem(r remains) *ending {
	e := &ending{trace: *cmp.Or(r.cut, &scenario.Trace{Abort: scenario.Killed}), blame: ifRepeated}
	e.trace.Output = ownOutput(r.head)
	e.trace.Events = append(r.recorded, e.trace.Events...)
	crashes := crashReport.FindAllStringSubmatchIndex(r.tail, -1)

	switch {
	case r.signs == 0:
		e.fault = startError(r)
	case e.trace.Abort == scenario.Stalled:
		e.blame = certain
	case r.garbled:
		e.trace.Detail = "it garbled the grader's records"
	case r.limit != "":
		e.trace.Detail = r.limit
		e.blame = ifHealthy
	case r.exitCode == runtimeExit && len(crashes) > 0:
		e.trace.Stack = r.tail[crashes[len(crashes)-1][2]:]
		e.trace.Detail = causeOfCrash(e.trace.Stack)
		if strings.HasPrefix(r.tail, r.head) { // so the report's start may be in the head
			e.trace.Output = ownOutput(r.head[:min(len(r.head), crashes[0][2])])
		}
		if ownCrash.MatchString(e.trace.Stack) {
			e.blame = certain
		}
	case r.exitCode >= 0:
		e.trace.Detail = describeExit(r.exitCode)
		e.bareExit = r.exitCode != runtimeExit && r.exitCode != detectorExit || signalReport.MatchString(r.tail)
	case r.memory > memoryAlarm/3:
		e.trace.Detail = outOfMemory // the machine ran out before the limit did
	default:
		e.fault = fmt.Errorf("something outside the grader stopped the submission (%s)", r.state)
	}
	return e
}

func describeExit(code int) string {
	if code == 1 {
		return ExitedDetail + ", as os.Exit(1) and log.Fatal do"
	}
	return fmt.Sprintf("%s, as os.Exit(%d) does", ExitedDetail, code)
}

func causeOfCrash(report string) string {
	first, _, _ := strings.Cut(report, "\n")
	if value, found := strings.CutPrefix(first, "panic: "); found {
		return "a panic that no caller could recover ended the process: " + value
	}
	if first == "fatal error: stack overflow" {
		return "it recursed until the stack overflowed"
	}
	return strings.Replace(first, "fatal error", "it crashed", 1)
}

// A StartError is a process that left no traces at all: it did not get as far
// as the submission's code, or could not write them.
type StartError struct {
	State  string
	Output string
}

func (e *StartError) Error() string {
	return fmt.Sprintf("the probe could not run, or could not write its records (%s): %s", e.State, e.Output)
}

func startError(r remains) *StartError {
	const firstErrno = 100 // see giveUp in the child
	printed := r.tail
	if r.exitCode > firstErrno && r.exitCode < 256 {
		cause := syscall.Errno(r.exitCode - firstErrno).Error()
		if !strings.Contains(printed, cause) {
			printed += "\n" + cause
		}
	}
	return &StartError{State: r.state, Output: lastWords(printed)}
}

// lastWords returns the start and the end of what a process printed: a crash
// gives its cause first, and the probe gives its own last.
func lastWords(printed string) string {
	const half = 300
	printed = strings.TrimSpace(printed)
	if len(printed) <= 2*half {
		return printed
	}
	return printed[:half] + " … " + printed[len(printed)-half:]
}
