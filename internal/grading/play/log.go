package play

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata/grader/scenario"
)

// A log is what a child has written down, as far as it has been read.
type log struct {
	signs    int // of progress: one as the probe starts, one after the submission's init, and more
	wanted   int // traces, for the current batch
	played   []scenario.Trace
	cut      *scenario.Trace // its own word on the scenario that it could not finish
	printed  int64           // where that scenario's output starts
	garbled  bool
	recorded []scenario.Event // of the scenario that it was playing
	read     int64            // bytes of whole frames
}

func (l log) pastInit() bool { return l.signs > 1 }

// done reports whether a batch has been played to its end.
func (l log) done() bool { return l.wanted > 0 && len(l.played) == l.wanted }

// untidy reports whether the child left goroutines behind, which may be to blame for what follows.
func (l log) untidy() bool {
	return slices.ContainsFunc(l.played, func(t scenario.Trace) bool { return t.Untidy })
}

// readOn reads the frames that have been written whole since it last looked.
func (s *session) readOn() {
	written := size(s.traces)
	if written < s.read {
		s.log = log{wanted: s.wanted} // see giveUp in the child
	}
	fresh := strings.NewReader(excerpt(s.traces, s.read, written, maxOutput))
	for !s.done() && !s.garbled && s.cut == nil {
		before := fresh.Len()
		frame, err := scenario.ReadFrame(fresh)
		if err != nil {
			s.garbled = errors.Is(err, scenario.ErrMalformed)
			return
		}
		s.read += int64(before - fresh.Len())
		s.note(frame)
	}
}

func (s *session) note(frame []byte) {
	if len(frame) == 0 {
		s.signs++
		return
	}
	trace, err := scenario.DecodeTrace(frame)
	switch {
	case err != nil:
		s.garbled = true
	case trace.Abort == scenario.Unfinished:
		s.recorded = append(s.recorded, trace.Events...)
	case trace.Abort == scenario.Stalled || trace.Abort == scenario.Killed:
		s.cut = &trace
	default:
		s.finish(trace)
	}
}

// finish adds to a trace what came by other ways.
func (s *session) finish(trace scenario.Trace) {
	trace.Events = append(s.recorded, trace.Events...)
	if trace.Raced {
		trace.Race = raceReport.FindString(excerpt(s.output, s.printed, trace.Printed, searched))
	}
	trace.Output = ownOutput(excerpt(s.output, s.printed, trace.Printed, keptOutput))
	s.played = append(s.played, trace)
	s.printed = trace.Printed
	s.recorded = nil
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
