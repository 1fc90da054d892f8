package play

import (
	"bytes"
	"strings"
	"sync/atomic"

	"example.com/retrykata/grader/scenario"
)

const (
	keptOutput = 1 << 10 // of each scenario
	keptReport = 32 << 10
	maxLine    = 16 << 10
)

// output sorts what a child prints, in bounded memory. It explains verdicts
// and never decides one. Only size may be read while the child runs.
type output struct {
	size atomic.Int64 // printed in the current scenario

	greeted     bool // the probe started, and printed a first divider
	line        []byte
	finished    []string
	current     strings.Builder
	crash, race strings.Builder
	inRace      bool
}

func (o *output) Write(data []byte) (int, error) {
	o.size.Add(int64(len(data)))
	for piece := range bytes.Lines(data) {
		if o.line = append(o.line, piece...); piece[len(piece)-1] == '\n' {
			o.sort(string(o.line))
			o.line = o.line[:0]
		} else if excess := len(o.line) - maxLine; excess > 0 {
			keep(&o.current, string(o.line[:excess]), keptOutput)
			o.line = o.line[:copy(o.line, o.line[excess:])]
		}
	}
	return len(data), nil
}

const raceFence = "==================\n"

func (o *output) sort(line string) {
	if before, found := strings.CutSuffix(line, scenario.OutputDivider); found {
		keep(&o.current, before, keptOutput)
		if o.greeted {
			o.finished = append(o.finished, o.current.String())
		}
		o.greeted, o.inRace = true, false
		o.current.Reset()
		o.crash.Reset()
		o.size.Store(0)
		return
	}
	if at := crashStart(line); at >= 0 {
		keep(&o.current, line[:at], keptOutput)
		o.crash.Reset() // what came before only looked like a crash
		line = line[at:]
		keep(&o.crash, line, keptReport)
		return
	}
	switch {
	case line == "WARNING: DATA RACE\n":
		o.inRace = true
	case line == raceFence:
		o.inRace = false
	case o.inRace:
		keep(&o.race, line, keptReport)
	case o.crash.Len() > 0:
		keep(&o.crash, line, keptReport)
	case !strings.HasPrefix(line, "runtime: "):
		keep(&o.current, line, keptOutput)
	}
}

// crashStart finds the runtime's first words about a crash.
func crashStart(line string) int {
	if strings.HasPrefix(line, "\tpanic: ") {
		return -1 // a second panic, in the report of the first
	}
	return max(strings.Index(line, "panic: "), strings.Index(line, "fatal error: "))
}

func keep(text *strings.Builder, more string, limit int) {
	text.WriteString(more[:min(len(more), limit-text.Len())])
}

// printed returns the start of what was printed in scenario i.
func (o *output) printed(i int) string {
	if i < len(o.finished) {
		return o.finished[i]
	}
	keep(&o.current, string(o.line), keptOutput)
	o.line = nil
	return o.current.String()
}

func (o *output) causeOfCrash() string {
	first, _, _ := strings.Cut(o.crash.String(), "\n")
	if value, found := strings.CutPrefix(first, "panic: "); found {
		return "a panic that no caller could recover ended the process: " + value
	}
	if first == "fatal error: stack overflow" {
		return "it recursed until the stack overflowed"
	}
	return strings.Replace(first, "fatal error", "it crashed", 1)
}
