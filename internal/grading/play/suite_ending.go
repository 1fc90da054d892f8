package play

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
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
	run.Subtests = blamedSubtests(printed)
	run.Output = outputOf(printed, run.Subtests)
	return run
}

// The rest reads what package testing prints. It words a verdict, and narrows what is left out of a test that failed.

var (
	testStart    = regexp.MustCompile(`(?m)^=== RUN +[^/\s]+$`)
	subtestStart = regexp.MustCompile(`(?m)^=== (?:RUN|CONT) +(\S+/\S*)$`)
	failure      = regexp.MustCompile(`(?m)^ *--- FAIL: (\S+) \(`)
	bookkeeping  = regexp.MustCompile(`(?m)^ *(=== [A-Z]+|--- [A-Z]+:) .*\n`)
)

func lastTest(printed string, test int) string {
	if test == AfterTests {
		marks := bookkeeping.FindAllStringIndex(printed, -1)
		if len(marks) > 0 {
			return printed[marks[len(marks)-1][1]:]
		}
	}
	starts := testStart.FindAllStringIndex(printed, -1)
	if len(starts) == 0 {
		return printed
	}
	return printed[starts[len(starts)-1][0]:]
}

func kindOf(printed string, otherwise Ending) Ending {
	switch {
	case strings.Contains(printed, "race detected during execution of test"):
		return Raced
	case strings.Contains(printed, "found unexpected goroutines"),
		strings.Contains(printed, "blocked goroutines remain"):
		return Leaked
	case strings.Contains(printed, "all goroutines in bubble are blocked"):
		return Hung
	}
	return otherwise
}

// blamedSubtests returns the innermost subtests that failed or, if the test never got to say, the one that was running.
func blamedSubtests(printed string) []string {
	var blamed []string
	failures := failure.FindAllStringSubmatch(printed, -1)
	for i, match := range failures {
		name := match[1]
		isParent := i+1 < len(failures) && strings.HasPrefix(failures[i+1][1], name+"/")
		if strings.Contains(name, "/") && !isParent {
			blamed = append(blamed, name)
		}
	}
	starts := subtestStart.FindAllStringSubmatch(printed, -1)
	if len(failures) == 0 && len(starts) > 0 {
		return []string{starts[len(starts)-1][1]}
	}
	return blamed
}

func outputOf(printed string, subtests []string) string {
	if len(subtests) > 0 {
		if _, own, found := strings.Cut(printed, " "+subtests[0]+"\n"); found {
			printed = own
		}
	}
	printed = bookkeeping.ReplaceAllString(printed[:min(len(printed), 16*keptOutput)], "")
	return printed[:min(len(printed), 2*keptOutput)]
}
