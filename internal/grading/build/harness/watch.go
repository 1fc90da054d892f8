package harness

import (
	"io"
	"os"
	"regexp"
	"syscall"
	"time"

	"example.com/retrykata/grader/probe"
	"example.com/retrykata/internal/grading/build/harness/order"
)

// lockedInBubble is a goroutine that stops its bubble's time by waiting for a mutex.
var lockedInBubble = regexp.MustCompile(`(?m)^goroutine \d+ \[sync\.(RW)?Mutex.*synctest bubble`)

// watch tells waiting and hanging from the goroutines' states, so a busy machine cannot look like either.
func watch() {
	const looksToBeSure = 3
	for stuck := 0; stuck < looksToBeSure; {
		time.Sleep(order.Tick)
		stacks := probe.Stacks()
		if !probe.Idle(stacks) {
			stuck = 0
			continue
		}
		tell(order.Waited)
		if inBubble.Load() || lockedInBubble.MatchString(stacks) {
			stuck++
		} else {
			stuck = 0
		}
	}
	end(order.Hung)
}

// awaitHangUp ends the process if the command dies.
func awaitHangUp(input *os.File) {
	_, _ = io.Copy(io.Discard, input)
	syscall.Exit(1)
}
