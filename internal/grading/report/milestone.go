package report

import (
	"fmt"
	"slices"

	"github.com/fatih/color"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// milestone marks the last stage of the write round that is finished, and says what comes next.
func (s *sheet) milestone(r *result.Result) {
	groups := rules.ByStage(rules.All())
	done := 0
	for done < len(groups) && finished(r, groups[done]) {
		done++
	}
	if r.Round != assignment.Write || done == 0 || s.brief {
		return
	}
	s.line()
	if done == len(groups) {
		s.whatNow()
		return
	}
	next := groups[done]
	lead := s.paint(fmt.Sprintf("The %s stage is done. ", groups[done-1].Stage), color.FgGreen)
	s.wrap(lead, 2, fmt.Sprintf("Next is %s, for %d points.", next.Stage, next.Points))
	switch {
	case r.Status != result.Passed:
	case r.Pack != "":
		s.line("For its statement and its Policy, start a new pack and bring your code along:")
		s.line("  ", Command(), " start NEW-FOLDER --stage ", string(next.Stage))
	default:
		s.line("To be graded on it, use --stage ", string(next.Stage))
	}
}

func finished(r *result.Result, group rules.Group) bool {
	return !slices.ContainsFunc(group.Rules, func(rule rules.Rule) bool {
		return r.Rule(rule.ID).Status != judge.Pass && !slices.Contains(r.Unchecked, rule.ID)
	})
}

func (s *sheet) whatNow() {
	suggest := func(what, args string) { s.line(fmt.Sprintf("  %-30s%s %s", what, Command(), args)) }
	s.line(s.paint("That is the whole kata. What now?", color.FgGreen))
	suggest("compare with the reference", "explain --reference")
	suggest("try the follow-up questions", "explain --questions")
	for _, round := range assignment.Rounds() {
		if round != assignment.Write {
			suggest(fmt.Sprintf("play the %s round", round), fmt.Sprint("start NEW-FOLDER --round ", round))
		}
	}
}
