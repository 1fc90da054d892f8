package probe

import (
	"context"
	"strings"
	"time"

	"example.com/retrykata/grader/scenario"
)

// A slowContext plays scenario.InDone and InSecondDone. A select asks for its
// channels before it chooses, so this reaches it whatever was checked before.
type slowContext struct {
	context.Context
	run    *run
	caller string // the goroutine that called Do
}

func (c slowContext) Done() <-chan struct{} {
	if c.isLastLook() {
		described := c.run.Context
		time.Sleep(described.At.After)
		c.run.cancelIf(described.Cancel, described.At.Call)
	}
	return c.Context.Done()
}

func currentGoroutine() string {
	name, _, _ := strings.Cut(stacksUpTo(40, false), "[")
	return name
}

// isLastLook counts a call of Done, and reports whether it is the one to linger in.
func (c slowContext) isLastLook() bool {
	r := c.run
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := r.record.Calls
	// Once the pause has begun, Done may be called on the way into fn, when no answer could look again.
	if len(calls) != r.Context.At.Call || calls[len(calls)-1].End != r.now() {
		return false
	}
	// Holding up a helper could part a look at ctx from the call after it, which is no fault of the answer's.
	if currentGoroutine() != c.caller {
		return false
	}
	r.looks++
	if r.Context.Cancel == scenario.InSecondDone {
		return r.looks == 2
	}
	return r.looks == 1
}
