// Package child is the main program that a submission is linked into. From
// standard input it reads any seccomp filters, an empty frame, and then a frame
// for each batch of scenarios. It writes traces to standard output, which like
// standard error is a file. Only its source is used by the command.
package child

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"time"

	"go.uber.org/goleak"

	"example.com/retrykata/grader/probe"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/build/child/confine"
)

var (
	batches = make(chan []scenario.Scenario, 1)
	parent  = &link{traces: os.Stdout, output: os.Stderr}
	started atomic.Bool
	ours    int // goroutines
)

// init runs before any of the submission's code, and takes the traces out of its reach.
func init() {
	input := os.Stdin
	os.Stdin = nil
	os.Stdout = os.Stderr
	debug.SetMaxStack(8 << 20)

	if err := installFilters(input); err != nil {
		giveUp(err)
	}
	if err := receive(input); err != nil {
		giveUp(err)
	}
	parent.Progressed() // from here on, a crash is the submission's
	go listen(input)
	go watchInit()
	ours = runtime.NumGoroutine()
}

func installFilters(input *os.File) error {
	for {
		filter, err := scenario.ReadFrame(input)
		if err != nil || len(filter) == 0 {
			return err
		}
		if err := confine.Install(filter); err != nil {
			return os.NewSyscallError("seccomp", err)
		}
	}
}

// giveUp ends the process over a fault of the machine's. It says so by leaving
// no traces at all, which a full disk cannot prevent and a submission cannot fake.
// There may be no room for words either, so the exit code is 100 more than the error's number.
func giveUp(err error) {
	_ = parent.traces.Truncate(0)
	_, _ = parent.output.WriteString("\n" + err.Error() + "\n")
	number, _ := errors.AsType[syscall.Errno](err)
	syscall.Exit(100 + int(number))
}

// receive passes the next batch on to the probe.
func receive(input *os.File) error {
	data, err := scenario.ReadFrame(input)
	if err != nil {
		return err
	}
	batch, err := scenario.Decode(data)
	if err != nil {
		return err
	}
	batches <- batch
	return nil
}

// listen receives batches. When the parent loses patience, or dies, it reports where the submission is.
func listen(input *os.File) {
	for receive(input) == nil {
	}
	parent.Finished(scenario.Trace{Abort: scenario.Killed, Stack: probe.Stacks()})
	syscall.Exit(1)
}

// watchInit allows the submission's init about two seconds of waiting.
func watchInit() {
	for idleLooks := 0; ; {
		time.Sleep(probe.Tick)
		if started.Load() {
			select {} // staying keeps the count of goroutines steady
		}
		stacks := probe.Stacks()
		if probe.Idle(stacks) {
			idleLooks++
		}
		if idleLooks == 100 {
			parent.Finished(scenario.Trace{Abort: scenario.Stalled, Stack: stacks})
			syscall.Exit(1)
		}
	}
}

// Exit ends the process at once, with exit code 0.
func Exit() { syscall.Exit(0) }

// Main plays the scenarios. It does not return.
func Main(bubbles probe.Bubbles, subject probe.Subject) {
	if runtime.NumGoroutine() > ours {
		const here = "example.com/retrykata/internal/grading/build/child."
		err := goleak.Find(goleak.IgnoreAnyFunction(here+"listen"), goleak.IgnoreAnyFunction(here+"watchInit"))
		if err != nil {
			parent.initLeak = err.Error()[:min(len(err.Error()), 16<<10)]
		}
	}
	started.Store(true)
	parent.Progressed()

	// Not on the main goroutine, which is tied to its thread during init.
	go func() {
		probe.Play(bubbles, subject, batches, parent)
		syscall.Exit(0) // os.Exit would let the race detector choose the code
	}()
	select {}
}
