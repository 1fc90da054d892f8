package report

import (
	"fmt"

	"github.com/fatih/color"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
)

// How many unfair tests a text report names, and how many of those it quotes.
const (
	mostNamed  = 20
	mostQuoted = 5
)

// testsText goes on from the summary. What was caught comes last, as it asks for nothing.
func (s *sheet) testsText(r *result.Result) {
	if len(r.FixOrder) > 0 {
		s.firstAndRest("Catch this first", r)
	}
	if s.brief {
		return
	}
	if len(r.FixOrder) > 1 {
		s.line()
		s.line("Any rule in full, with hints: add --rules ", r.FixOrder[1])
	}
	s.catches(r)
}

// catches says which test caught what.
func (s *sheet) catches(r *result.Result) {
	var tests []string
	caught := map[string][]string{}
	for _, rule := range r.Rules {
		for _, fault := range rule.Faults {
			if fault.CaughtBy == "" {
				continue
			}
			if caught[fault.CaughtBy] == nil {
				tests = append(tests, fault.CaughtBy)
			}
			caught[fault.CaughtBy] = append(caught[fault.CaughtBy], rule.ID+": "+fault.Symptom)
		}
	}
	if len(tests) > 0 {
		s.heading("Caught, by the first test to fail")
	}
	for _, test := range tests {
		s.wrap("", 2, test)
		for _, fault := range caught[test] {
			s.wrap(margin, len(margin)+2, fault)
		}
	}
}

// faults lists a rule's faults, with a hint for each that got through.
func (s *sheet) faults(rule result.Rule) {
	const indent = len(margin) + 2
	for _, fault := range rule.Faults {
		if fault.CaughtBy != "" {
			text := fmt.Sprintf("%s (%s %s)", fault.Symptom, fault.CaughtBy, fault.How)
			s.wrap(margin+s.mark(judge.Pass)+" ", indent, text)
			continue
		}
		s.wrap(margin+s.mark(judge.Fail)+" ", indent, fault.Symptom)
		s.hint(margin+"  ", fault.Hint)
	}
}

func (s *sheet) unfairTests(r *result.Result) {
	if len(r.UnfairTests) > 0 {
		s.heading(fmt.Sprintf("Left out as unfair: %d", len(r.UnfairTests)))
	}
	for i, test := range r.UnfairTests {
		if i == mostNamed {
			s.line(fmt.Sprintf("  and %d more, which --format json lists", len(r.UnfairTests)-i))
			break
		}
		text := fmt.Sprintf("%s (%s): %s", test.Name, place(test.At), test.Why)
		s.wrap(s.paint("! ", color.FgYellow), len(margin), text)
		if i < mostQuoted && test.Output != "" {
			s.quote(test.Output, len(margin))
		}
	}
}
