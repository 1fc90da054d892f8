package probe

import (
	"time"

	"go.uber.org/goleak"

	"example.com/retrykata/grader/scenario"
)

// enoughLeaks is where the search stops: goleak dumps every stack 21 times
// before it reports, and later leaks would tell the candidate nothing new.
const enoughLeaks = 2

type leakFinder struct {
	known goleak.Option // the goroutines that are not the submission's
	found int
}

func (l *leakFinder) reset() { l.known = nil }

// stopDumping leaves later leaks to the count of goroutines alone.
func (l *leakFinder) stopDumping() { l.found = enoughLeaks }

func (l *leakFinder) prepare() {
	if l.known == nil && l.found < enoughLeaks {
		l.known = goleak.IgnoreCurrent()
	}
}

// find describes the goroutines that are left, with the bubble at rest.
func (l *leakFinder) find() string {
	if l.found >= enoughLeaks {
		return scenario.LeakWithoutStacks
	}
	start := time.Now()
	err := goleak.Find(l.known)
	if time.Since(start) == 0 { // goleak sleeps only if its first look finds something
		return ""
	}
	l.found++
	if err == nil {
		return "a goroutine ended only after more time had passed"
	}
	return clip(err.Error(), maxStack)
}
