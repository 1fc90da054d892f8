// Package harness is the main program that a suite of tests is linked into. It
// follows one order.Order. Only its source is used by the command.
//
// Its init takes over the process, so no test can run in this package, or in one that
// imports it. What can be tested alone is in packages order and clocks.
package harness

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"example.com/retrykata/internal/grading/build/child/confine"
	"example.com/retrykata/internal/grading/build/harness/order"
)

var (
	ordered  order.Order
	events   = os.Stdout
	output   = os.Stderr
	ran      atomic.Bool
	inBubble atomic.Bool // one of ours
)

// init runs before any of the suite's code, and takes the order and the events out of its reach.
func init() {
	input := os.Stdin
	os.Stdin = nil
	os.Stdout = os.Stderr
	debug.SetMaxStack(8 << 20)

	if err := json.NewDecoder(input).Decode(&ordered); err != nil {
		giveUp(err)
	}
	for _, filter := range ordered.Filters {
		if err := confine.Install(filter); err != nil {
			giveUp(os.NewSyscallError("seccomp", err))
		}
	}
	tell(order.Confined)
	go awaitHangUp(input)
	go watch()
}

func tell(event string) {
	if _, err := events.WriteString(event + "\n"); err != nil {
		giveUp(err)
	}
}

// end does not use os.Exit, which the race detector would hold up for a second.
func end(event string) {
	noteLateness()
	tell(event)
	syscall.Exit(0)
}

// giveUp ends the process over a fault of the machine's, and says so by leaving no events.
func giveUp(err error) {
	_ = events.Truncate(0)
	fmt.Fprintln(output, err)
	syscall.Exit(1)
}

// Member returns the place in the lineup of the implementation that answers. Each call of Do and Wrap asks.
func Member() int {
	noteRealTime()
	return ordered.Member
}

// Exit stands in for os.Exit.
func Exit(code int) {
	if code == 0 && ran.Load() {
		end(order.Passed)
	}
	end(order.Exited)
}

// M stands in for testing.M, which only the go command can make.
type M struct {
	driver *testing.T
	tests  []testing.InternalTest
}

// Main runs the tests, through testMain if there is one. It does not return.
func Main(tests []testing.InternalTest, testMain func(*M)) {
	drive := func(t *testing.T) {
		m := &M{driver: t, tests: tests}
		if testMain == nil {
			m.Run()
		} else {
			testMain(m)
		}
		Exit(0)
	}
	testing.Main(regexp.MatchString, []testing.InternalTest{{Name: "Suite", F: drive}}, nil, nil)
}

// Run runs the tests one at a time, so that a crash has one owner. It returns only if all pass.
func (m *M) Run() int {
	for _, test := range ordered.Tests {
		_ = flag.Set("test.v", "true") // which names each subtest as it starts
		_ = flag.Set("test.skip", test.SkipPattern())
		moveOn(order.Began)
		if test.InBubble {
			runInBubble(m.driver, m.tests[test.Index])
		} else {
			run(m.tests[test.Index])
		}
	}
	moveOn(order.Ran)
	ran.Store(true)
	if ordered.IgnoreMain {
		Exit(0)
	}
	return 0
}

func run(test testing.InternalTest) {
	watched := func(t *testing.T) {
		t.Helper()
		t.Cleanup(noteLateness) // which runs even if a subtest panics
		test.F(t)
	}
	if !testing.RunTests(regexp.MatchString, []testing.InternalTest{{Name: test.Name, F: watched}}) {
		end(order.Failed)
	}
}

// runInBubble puts a test that was written for real time on fake time, where load cannot touch it.
func runInBubble(driver *testing.T, test testing.InternalTest) {
	var finished atomic.Bool
	inBubble.Store(true)
	defer inBubble.Store(false)
	defer func() {
		// A bubble panics over goroutines that can never go on. Once the test is over, go test would not mind them.
		if recover() != nil && !finished.Load() {
			end(order.Hung)
		}
	}()
	synctest.Test(driver, func(*testing.T) {
		run(test)
		finished.Store(true)
		time.Sleep(time.Second) // for stragglers, as time stops with the bubble and goleak would find them later
	})
}
