package play

import (
	"bufio"
	"io"
	"os"
	"regexp"

	"example.com/retrykata/grader/scenario"
)

// A log is what a child wrote down.
type log struct {
	signs   int // of progress: one as the probe starts, one after the submission's init, and more
	traces  []scenario.Trace
	cut     *scenario.Trace // its own word on the scenario that it could not finish
	printed int64           // where that scenario's output starts
	garbled bool
	events  []scenario.Event // of the scenario that it was playing
}

func (l log) pastInit() bool { return l.signs > 1 }

func (c *child) readLog(most int) (l log) {
	frames := bufio.NewReaderSize(io.NewSectionReader(c.traces, 0, maxOutput), 32<<10)
	for len(l.traces) < most {
		frame, err := scenario.ReadFrame(frames)
		if err != nil {
			break
		}
		if len(frame) == 0 {
			l.signs++
			continue
		}
		trace, err := scenario.DecodeTrace(frame)
		if err != nil {
			l.garbled = true
			break
		}
		if trace.Abort == scenario.Unfinished {
			l.events = append(l.events, trace.Events...)
			continue
		}
		if trace.Abort == scenario.Stalled || trace.Abort == scenario.Killed {
			l.cut = &trace
			break
		}
		trace.Events = append(l.events, trace.Events...)
		l.events = nil
		if trace.Raced {
			trace.Race = raceReport.FindString(excerpt(c.output, l.printed, trace.Printed, searched))
		}
		trace.Output = ownOutput(excerpt(c.output, l.printed, trace.Printed, keptOutput))
		l.traces = append(l.traces, trace)
		l.printed = trace.Printed
	}
	return l
}

// What a child prints explains verdicts, and never decides one.
const (
	keptOutput = 1 << 10 // of each scenario
	searched   = 1 << 20 // for the runtime's reports
)

var raceReport = regexp.MustCompile(`(?s)={18}\nWARNING: DATA RACE.*?(={18}\n|$)`)

// excerpt returns at most limit bytes from the start of a part of a file.
func excerpt(file *os.File, from, to, limit int64) string {
	if to <= from || from < 0 {
		return ""
	}
	data := make([]byte, min(to-from, limit))
	n, _ := file.ReadAt(data, from)
	return string(data[:n])
}

func ownOutput(printed string) string { return raceReport.ReplaceAllString(printed, "") }
