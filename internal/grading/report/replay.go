package report

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
)

// Replay writes one rule's failing scenario, step by step through the answer's own lines.
func Replay(w io.Writer, rule result.Rule) error {
	s := newSheet(w)
	s.replay(rule)
	return s.send(w)
}

func (s *sheet) replay(rule result.Rule) {
	lead := s.title(rule)
	switch rule.Status {
	case judge.Pass:
		s.wrap(lead, len(margin), "passed, so there is nothing to replay")
	case judge.Blocked:
		s.wrap(lead, len(margin), "has no failing scenario to replay, as it is blocked: "+rule.Message)
	default:
		s.wrap(lead, len(margin), rule.Message)
		s.replayFailure(rule)
	}
}

func (s *sheet) replayFailure(rule result.Rule) {
	if rule.Scenario != nil {
		s.setting(rule.Scenario)
	}
	s.line()
	if rule.Replay == nil {
		s.line("This run could not be recorded step by step.")
	} else {
		if rule.Replay.Note != "" {
			s.note(rule.Replay.Note)
			s.line()
		}
		s.steps(rule.Replay.Steps)
	}
	s.heading("Where it happened; the mistake may be on another line")
	for _, line := range rule.Lines {
		s.problem(line, 2)
	}
}

// The columns of a step. A note that does not fit beside its line goes below it.
const (
	mostPlace  = 12
	noteColumn = 54
)

func (s *sheet) steps(steps []result.Step) {
	var timeWidth, placeWidth int
	for _, step := range steps {
		timeWidth = max(timeWidth, columns(step.Time))
		placeWidth = max(placeWidth, columns(stepPlace(step)))
	}
	shownTime := ""
	for _, step := range steps {
		when := pad(step.Time, timeWidth)
		if step.Time == shownTime {
			when = s.paint(when, color.Faint)
		}
		shownTime = step.Time
		mark := " "
		if step.Marked {
			mark = s.paint("▸", color.FgRed)
		}
		where := s.paint(pad(stepPlace(step), placeWidth), color.Faint)
		s.step(when+" "+mark+" "+where+"  ", step)
	}
}

func (s *sheet) step(lead string, step result.Step) {
	indent := columns(lead)
	if step.Line == 0 {
		s.wrap(lead, indent+2, step.Note)
		return
	}
	code := lead + clip(step.Source, width-indent)
	beside := pad(code+"  ", noteColumn)
	note := step.Note
	style := color.FgCyan
	if step.Wrong != "" {
		note = strings.TrimSpace(note + "  ← " + step.Wrong)
		style = color.FgRed
	}
	below := strings.Repeat(" ", max(min(noteColumn, width-columns(note)), indent+2))
	switch {
	case note == "" || columns(beside+note) <= width:
		s.line(beside, s.paint(note, style))
	case columns(below+note) <= width:
		s.line(code)
		s.line(below, s.paint(note, style))
	default:
		s.line(code)
		s.wrap(below, len(below), note)
	}
}

func stepPlace(step result.Step) string {
	if step.Line == 0 {
		return ""
	}
	return fmt.Sprint(clip(path.Base(step.File), mostPlace), ":", step.Line)
}
