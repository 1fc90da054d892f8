package harness

import (
	"io"
	"os"
	"regexp"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/retrykata/grader/probe"
	"example.com/retrykata/internal/grading/build/harness/clocks"
	"example.com/retrykata/internal/grading/build/harness/order"
)

// lockedInBubble is a goroutine that stops its bubble's time by waiting for a mutex.
var lockedInBubble = regexp.MustCompile(`(?m)^goroutine \d+ \[sync\.(RW)?Mutex.*synctest bubble`)

// watch tells waiting and hanging from the goroutines' states, so a busy machine cannot look like either.
func watch() {
	const looksToBeSure = 3
	for stuck := 0; stuck < looksToBeSure; {
		sleepATick()
		stacks := allStacks()
		idle := probe.Idle(stacks)
		if idle {
			tell(order.Waited)
		}
		if idle && (inBubble.Load() || lockedInBubble.MatchString(stacks)) {
			stuck++
		} else {
			stuck = 0
		}
	}
	end(order.Hung)
}

var stackBuffer = make([]byte, 32<<10)

// allStacks tries a small buffer first. Under the race detector, a fresh large one costs more than most tests.
func allStacks() string {
	size := runtime.Stack(stackBuffer, true)
	if size == len(stackBuffer) {
		return probe.Stacks()
	}
	return string(stackBuffer[:size])
}

// sleepATick wakes often, since only a process that wants to run can be seen to be kept waiting.
func sleepATick() {
	for start := time.Now(); time.Since(start) < order.Tick; {
		time.Sleep(clocks.Beat)
		noteLateness()
	}
}

var (
	pulse        clocks.Pulse
	toldLate     atomic.Bool // in this test
	toldRealTime atomic.Bool // likewise
)

func noteLateness() {
	pulse.IfLate(func() {
		if !inBubble.Load() {
			tellOnce(&toldLate, order.Late)
		}
	})
}

func noteRealTime() {
	if !clocks.Fake() {
		tellOnce(&toldRealTime, order.RealTime)
	}
}

func tellOnce(told *atomic.Bool, event string) {
	if told.CompareAndSwap(false, true) {
		tell(event)
	}
}

// moveOn tells an event that starts a test, or what follows the last.
func moveOn(event string) {
	noteLateness()
	tell(event)
	toldLate.Store(false)
	toldRealTime.Store(false)
}

// awaitHangUp ends the process if the command dies.
func awaitHangUp(input *os.File) {
	_, _ = io.Copy(io.Discard, input)
	syscall.Exit(1)
}
