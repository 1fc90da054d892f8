// Package clocks tells fake time from real time, and notices when the machine keeps a process waiting.
package clocks

import (
	"sync"
	"time"
)

const (
	// Beat is how long to sleep between two calls of Pulse.IfLate.
	Beat = time.Millisecond

	// grace is how late an idle machine may be. No test can ask more of a real clock.
	grace = 5 * time.Millisecond
)

var started = time.Now()

// Fake reports whether the caller is in a bubble, where time starts in the year 2000.
func Fake() bool { return time.Since(started) < 0 }

// A Pulse finds the gaps in which its process neither ran nor meant to sleep. CPU time
// that the process used is no part of a gap, so a busy test cannot look like a busy machine.
type Pulse struct {
	mu   sync.Mutex
	last reading
}

type reading struct{ wall, cpu time.Duration }

// IfLate calls report if there was such a gap since the last call. In a bubble it cannot tell, and does not.
// Only one caller sees a gap, so others wait for its report: they may be about to end the process.
func (p *Pulse) IfLate(report func()) {
	if Fake() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.advance(reading{wall: time.Since(started), cpu: cpuTime()}) {
		report()
	}
}

func (p *Pulse) advance(now reading) (late bool) {
	passed := now.wall - p.last.wall
	used := now.cpu - p.last.cpu
	p.last = now
	return passed-used > Beat+grace
}
