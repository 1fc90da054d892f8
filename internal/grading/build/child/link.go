package child

import (
	"io"
	"os"
	"sync"
	"syscall"

	"example.com/retrykata/grader/scenario"
)

// A link is the way back to the parent.
type link struct {
	mu             sync.Mutex
	traces         *os.File
	output         *os.File
	encoded, frame []byte // kept, to be used again
	initLeak       string
}

func (l *link) Progressed() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(nil)
}

func (l *link) Finished(trace scenario.Trace) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.initLeak != "" && trace.Abort == scenario.NotAborted {
		trace.Leak = l.initLeak
	}
	trace.Printed, _ = l.output.Seek(0, io.SeekCurrent)
	l.encoded = trace.Append(l.encoded[:0])
	l.write(l.encoded)
}

// Recorded makes the link a probe.Witness.
func (l *link) Recorded(event scenario.Event, last bool) {
	trace := scenario.Trace{Abort: scenario.Unfinished, Events: []scenario.Event{event}}
	if !last {
		l.Finished(trace)
		return
	}
	trace.Abort = scenario.Killed
	trace.Events = append(trace.Events, scenario.Event{Kind: scenario.Abandoned})
	l.Finished(trace)
	syscall.Exit(1)
}

func (l *link) write(data []byte) {
	l.frame = scenario.AppendFrame(l.frame[:0], data)
	if _, err := l.traces.Write(l.frame); err != nil {
		giveUp(err)
	}
}
