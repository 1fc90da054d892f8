package grading

import (
	"slices"
	"strings"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/fix/change"
)

// blankFix returns the tickets of the rules that g grades on, all open. It is nil in other rounds.
func (g *Grader) blankFix() *result.Fix {
	if g.asked.Round != assignment.Fix {
		return nil
	}
	handout := g.asked.Handout
	fix := &result.Fix{Handout: handout.ID(), Seed: handout.Seed, Hints: g.Hints}
	for i, ticket := range handout.Tickets {
		if slices.Contains(rules.IDs(g.rules), ticket.Rule) {
			open := result.Ticket{Number: i + 1, Rule: ticket.Rule, Text: ticket.Text, State: result.Open}
			fix.Tickets = append(fix.Tickets, open)
		}
	}
	return fix
}

// settleFix turns the marks of the rules into those of the fix round. s may be nil.
func (g *Grader) settleFix(s *submission.Submission, r *result.Result) *result.Result {
	if r.Fix == nil {
		return r
	}
	if s != nil {
		r.Fix.Change = new(change.Between(g.asked.Handout.Source, allText(s)))
	}
	for i, ticket := range r.Fix.Tickets {
		switch {
		case slices.Contains(r.Unchecked, ticket.Rule):
			r.Fix.Tickets[i].State = result.Unchecked
		case r.Rule(ticket.Rule).Status == judge.Pass:
			r.Fix.Tickets[i].State = result.Closed
		}
	}
	if r.Status == result.Failed {
		g.chargeBroken(r)
	}
	if !g.Hints {
		return r.WithoutHints()
	}
	return r
}

// chargeBroken takes off the points of each rule that has no ticket and no longer passes.
func (g *Grader) chargeBroken(r *result.Result) {
	worth := map[string]int{}
	for _, rule := range rules.All() {
		worth[rule.ID] = rule.Points
	}
	marks := r.Rules
	r.Rules = nil
	r.Stages = nil
	r.Score = 0
	r.MaxScore = 0
	for _, mark := range marks {
		if mark.Status != judge.Pass && !g.asked.Handout.Planted(mark.ID) {
			mark.Points = -worth[mark.ID]
		}
		r.Add(mark)
	}
	r.Score = max(r.Score, 0)
	for _, mark := range r.ToFix() {
		if mark.Points < 0 {
			r.Fix.Broken = append(r.Fix.Broken, mark.ID)
		}
	}
}

// allText joins the files, so that code which was moved to another is seen as moved.
func allText(s *submission.Submission) string {
	var texts []string
	for _, file := range s.Files {
		texts = append(texts, strings.TrimSuffix(file.Text, "\n"))
	}
	return strings.Join(texts, "\n")
}
