package play

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/retrykata/internal/grading/build/harness/order"
)

// A SuiteRun is how one process of a suite went.
type SuiteRun struct {
	Ending   Ending
	Test     int      // where it ended, unless it passed: a place in the order, BeforeTests or AfterTests
	Subtests []string // the full names of those to blame, if that is known
	Output   string   // what the first of them printed
	Cost     time.Duration

	Late       bool // the machine kept that test waiting, which may be why it ended so
	OnRealTime bool // that test called Do or Wrap outside any bubble

	unexplained error // the machine may have ended it; with no Ending, it has
}

// Places outside the tests: package variables, init and TestMain.
const (
	BeforeTests = -1
	AfterTests  = -2
)

// An Ending is how a run ended. It completes "the test".
type Ending string

const (
	Passed      Ending = "passes"
	Failed      Ending = "fails"
	Raced       Ending = "has a data race"
	Leaked      Ending = "leaves a goroutine behind"
	Crashed     Ending = "crashes"
	Exited      Ending = "ends the process"
	Hung        Ending = "hangs"
	Slept       Ending = "waits too long in real time"
	Spun        Ending = "takes too much CPU time"
	OutOfMemory Ending = "takes too much memory"
	Flooded     Ending = "prints without end"
)

// IsLimit reports whether the process was stopped for what it used.
func (e Ending) IsLimit() bool {
	return slices.Contains([]Ending{Slept, Spun, OutOfMemory, Flooded}, e)
}

func (c *child) suiteRun(b bill) SuiteRun {
	events := c.events()
	run := SuiteRun{Test: events.test(), Cost: b.total()}
	if events.has(order.Passed) {
		run.Ending = Passed
		return run
	}
	end := size(c.output)
	printed := excerpt(c.output, max(0, end-searched), end, searched)
	state := c.cmd.ProcessState
	switch {
	case !events.has(order.Confined):
		run.unexplained = &StartError{State: state.String(), Output: lastWords(printed)}
		return run
	case b.limit == Slept || b.limit == Spun:
		run.Ending = b.limit
		run.Test = b.dearestTest()
		return run
	case b.limit != "":
		run.Ending = b.limit
		return run
	}

	printed = lastTest(printed, run.Test)
	crashes := crashReport.FindAllStringSubmatchIndex(printed, -1)
	switch {
	case events.has(order.Hung):
		run.Ending = Hung
	case events.has(order.Exited) && run.Test != AfterTests:
		run.Ending = Exited
	case events.has(order.Failed) || events.has(order.Exited):
		run.Ending = kindOf(printed, Failed)
	case state.ExitCode() == runtimeExit && len(crashes) > 0:
		run.Ending = kindOf(printed, Crashed)
		if !ownCrash.MatchString(printed[crashes[len(crashes)-1][2]:]) {
			run.unexplained = errors.New("it crashed")
		}
	case state.ExitCode() >= 0:
		run.Ending = Exited
		run.unexplained = errors.New("it exited")
	case c.Usage().Memory > memoryAlarm/3:
		run.Ending = OutOfMemory // the machine ran out before the limit did
	default:
		run.unexplained = fmt.Errorf("something outside the grader stopped the tests (%s)", state)
	}
	run.Late = events.late() && run.Ending != Raced && !run.Ending.IsLimit()
	run.OnRealTime = events.onRealTime()
	run.Subtests = blamedSubtests(printed)
	run.Output = outputOf(printed, run.Subtests)
	return run
}
