package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

var headlines = map[result.Status]string{
	result.Passed:      "every rule passed",
	result.Failed:      "not there yet",
	result.NotStarted:  "not started",
	result.BuildFailed: "it does not compile",
	result.Refused:     "refused",
}

// Headline sums a result up in a few words.
func Headline(r *result.Result) string {
	if r.Fix != nil && r.Reading != nil {
		return fixHeadline(r.Fix)
	}
	if r.Status == result.Passed && len(r.Unchecked) > 0 {
		return "every rule that could be checked passed"
	}
	if r.Status == result.BuildFailed && len(r.Problems) > 0 {
		switch first := r.Problems[0]; {
		case strings.HasPrefix(first.Message, submission.OtherSignature):
			return "Do has another signature"
		case first.Line == 0:
			return "it could not be run"
		}
	}
	return headlines[r.Status]
}

// summary writes the score, what it is made of, and what there is to know about how it came about.
func (s *sheet) summary(r *result.Result) {
	score := s.paint(fmt.Sprintf("%d/%d  ", r.Score, r.MaxScore), color.Bold)
	s.wrap(score, 2, r.Submission.Name+": "+Headline(r))
	if r.Pack != "" {
		s.wrap("", 2, "Graded as the pack asks: "+r.Pack+".")
	}
	switch {
	case r.Status == result.NotStarted:
		s.line()
		s.wrap("", 0, "Do is still the stub. Read the README.md beside it, replace the TODO in Do, and grade again.")
	case r.Status == result.BuildFailed || r.Status == result.Refused:
		s.line()
		for _, problem := range r.Problems {
			s.problem(problem, 0)
		}
	case r.Fix != nil:
		s.tickets(r)
	case !s.brief:
		s.stages(r)
	}
	s.passedOver(r.Submission)
	s.unfairTests(r)
	for _, note := range r.Notes {
		s.line()
		s.note(note)
	}
}

func (s *sheet) stages(r *result.Result) {
	s.line()
	for _, stage := range r.Stages {
		marks := ""
		for _, rule := range r.Rules {
			if rule.Stage == stage.Stage {
				marks += s.mark(rule.Status)
			}
		}
		s.line(fmt.Sprintf("  %-10s  %2d/%-2d  %s", stage.Stage, stage.Score, stage.MaxScore, marks))
	}
}

func (s *sheet) passedOver(graded result.Submission) {
	if len(graded.PassedOver) == 0 {
		return
	}
	s.line()
	s.wrap("Graded ", 2, strings.Join(graded.Files, ", ")+", and passed over:")
	for _, file := range graded.PassedOver {
		s.problem(file, 2)
	}
}

func (s *sheet) note(text string) { s.wrap(s.paint("Note: ", color.FgYellow), 2, text) }
