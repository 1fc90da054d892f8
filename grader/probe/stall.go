package probe

import (
	"runtime"
	"strings"
	"time"
)

// Tick is how often, in real time, a slow submission is looked at.
const Tick = 20 * time.Millisecond

const (
	maxStack = 16 << 10
	maxText  = 200
)

// watch waits for a bubble to end. A goroutine that waits for a mutex stops
// the bubble's time for good, which can be seen only from outside. The test is
// on goroutine states, not on elapsed time, so a busy machine cannot trip it.
func (p *prober) watch(ended <-chan struct{}) (stacks string, stalled bool) {
	const looksToBeSure = 3
	seen := p.progress.get()
	for idleLooks := 0; idleLooks < looksToBeSure; {
		select {
		case <-ended:
			return "", false
		case <-time.After(Tick):
		}
		if progress := p.progress.get(); progress != seen {
			seen = progress
			idleLooks = 0
			p.observer.Progressed()
			continue
		}
		if p.between.get() == 1 {
			idleLooks = 0
			continue
		}
		stacks = Stacks()
		idleLooks++
		if !Idle(stacks) {
			idleLooks = 0
		}
	}
	return stacks, true
}

const stackBuffer = 1 << 20

// Stacks returns the stacks of all goroutines, the caller's first.
func Stacks() string { return stacksUpTo(stackBuffer, true) }

func stacksUpTo(size int, all bool) string {
	buffer := make([]byte, size)
	return string(buffer[:runtime.Stack(buffer, all)])
}

// Idle reports whether all goroutines but the first are waiting for each other or for time.
func Idle(stacks string) bool {
	if len(stacks) == stackBuffer {
		return false // cut short, so there is no telling
	}
	for _, goroutine := range strings.Split(stacks, "\n\ngoroutine ")[1:] {
		header, _, _ := strings.Cut(goroutine, "\n")
		_, state, _ := strings.Cut(header, "[")
		if !waiting(state) {
			return false
		}
	}
	return true
}

// waits are how the states of waiting goroutines begin.
var waits = []string{"sync.", "synctest.", "chan ", "select", "sleep", "IO wait", "coroutine", "trace reader"}

func waiting(state string) bool {
	for _, wait := range waits {
		if strings.HasPrefix(state, wait) {
			return true
		}
	}
	// Inside the bubble a system call is a print, which will end.
	return strings.HasPrefix(state, "syscall") && !strings.Contains(state, "synctest bubble")
}

func clip(text string, size int) string {
	if len(text) > size {
		return text[:size] + "…"
	}
	return text
}
