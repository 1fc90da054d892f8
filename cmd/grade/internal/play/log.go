package play

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"example.com/retrykata/grader/scenario"
)

// A log is what a child wrote down.
type log struct {
	signs   int // of progress: one as the probe starts, one after the submission's init, and more
	traces  []scenario.Trace
	cut     *scenario.Trace // its own word on the scenario that it could not finish
	printed int64           // where that scenario's output starts
	garbled bool
}

func (l log) pastInit() bool { return l.signs > 1 }

func (c *child) readLog(most int) (l log) {
	for frames := bufio.NewReader(io.NewSectionReader(c.traces, 0, maxOutput)); len(l.traces) < most; {
		frame, err := scenario.ReadFrame(frames)
		if err != nil {
			break
		}
		if len(frame) == 0 {
			l.signs++
			continue
		}
		trace, err := scenario.DecodeTrace(frame)
		if l.garbled = err != nil || trace.Abort == scenario.NotAborted && len(trace.Records) == 0; l.garbled {
			break
		}
		if trace.Abort == scenario.Stalled || trace.Abort == scenario.Killed {
			l.cut = &trace
			break
		}
		if trace.Raced {
			trace.Race = raceReport.FindString(excerpt(c.output, l.printed, trace.Printed, searched))
		}
		trace.Output = ownOutput(excerpt(c.output, l.printed, trace.Printed, keptOutput))
		l.traces, l.printed = append(l.traces, trace), trace.Printed
	}
	return l
}

// What a child prints explains verdicts, and never decides one.
const (
	keptOutput = 1 << 10 // of each scenario
	searched   = 1 << 20 // for the runtime's reports
)

var (
	raceReport  = regexp.MustCompile(`(?s)={18}\nWARNING: DATA RACE.*?(={18}\n|$)`)
	crashReport = regexp.MustCompile(`(?m)(?:^|[^\t])(panic: |fatal error: |runtime: goroutine stack exceeds)`)
)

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

// ExitedDetail starts the Detail of a trace whose process ended itself.
const ExitedDetail = "it ended the whole process"

// postMortem returns the trace of the scenario that the child did not finish.
func (c *child) postMortem(l log, limit string) (scenario.Trace, error) {
	state, end := c.cmd.ProcessState, size(c.output)
	last := *cmp.Or(l.cut, &scenario.Trace{Abort: scenario.Killed})
	last.Output = ownOutput(excerpt(c.output, l.printed, end, keptOutput))
	from := max(l.printed, end-searched)
	tail := excerpt(c.output, from, end, searched)
	crashes := crashReport.FindAllStringSubmatchIndex(tail, -1)

	switch {
	case l.signs == 0:
		return last, fmt.Errorf("the probe could not start (%s): %s", state, last.Output)
	case last.Abort == scenario.Stalled:
	case l.garbled:
		last.Detail = "it garbled the grader's records"
	case limit != "":
		last.Detail = limit
	case state.ExitCode() == 2 && len(crashes) > 0:
		last.Stack = tail[crashes[len(crashes)-1][2]:]
		last.Detail = causeOfCrash(last.Stack)
		last.Output = ownOutput(excerpt(c.output, l.printed, from+int64(crashes[0][2]), keptOutput))
	case state.Exited():
		last.Detail = fmt.Sprintf("%s (exit code %d), as os.Exit and log.Fatal do", ExitedDetail, state.ExitCode())
	case c.Usage().Memory > memoryAlarm/3:
		last.Detail = outOfMemory // the machine ran out before the limit did
	default:
		return last, fmt.Errorf("something outside the grader stopped the submission (%s)", state)
	}
	return last, nil
}

func causeOfCrash(report string) string {
	first, _, _ := strings.Cut(report, "\n")
	if value, found := strings.CutPrefix(first, "panic: "); found {
		return "a panic that no caller could recover ended the process: " + value
	}
	if first == "fatal error: stack overflow" {
		return "it recursed until the stack overflowed"
	}
	return strings.Replace(first, "fatal error", "it crashed", 1)
}
