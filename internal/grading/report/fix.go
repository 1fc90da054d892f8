package report

import (
	"fmt"

	"github.com/fatih/color"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
)

// fixHeadline is Headline for an answer of the fix round that was run.
func fixHeadline(fix *result.Fix) string {
	text := fmt.Sprintf("%d of %s closed", fix.Closed(), counted(len(fix.Tickets), "ticket"))
	if len(fix.Broken) > 0 {
		text += fmt.Sprintf(", %s newly broken", counted(len(fix.Broken), "rule"))
	}
	return text
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// statusOf returns the status that a ticket is shown with.
func statusOf(ticket result.Ticket) judge.Status {
	switch ticket.State {
	case result.Closed:
		return judge.Pass
	case result.Open:
		return judge.Fail
	}
	return judge.Blocked
}

// broken returns the newly broken rules, each with just what goes wrong in it.
func broken(r *result.Result) (marks []result.Rule) {
	for _, id := range r.Fix.Broken {
		mark := r.Rule(id)
		mark.Scenario = nil
		marks = append(marks, mark)
	}
	return marks
}

// disclosed returns as much of the rules to fix as a candidate of the fix round is shown.
func disclosed(r *result.Result) []result.Rule {
	if r.Fix.Hints {
		return r.ToFix()
	}
	return broken(r)
}

// tickets stands where other rounds have the score by stage.
func (s *sheet) tickets(r *result.Result) {
	s.line()
	for _, ticket := range r.Fix.Tickets {
		s.ticket(ticket)
	}
	if len(r.Fix.Broken) > 0 {
		s.heading("Newly broken")
	}
	for _, rule := range broken(r) {
		s.rule(rule)
	}
}

func (s *sheet) ticket(ticket result.Ticket) {
	label := s.paint(fmt.Sprintf("Ticket %d, %s:", ticket.Number, ticket.State), color.Bold)
	s.wrap(s.mark(statusOf(ticket))+" "+label+" ", len(margin), ticket.Text)
}

// fixText goes on from the summary.
func (s *sheet) fixText(r *result.Result) {
	open := r.ToFix()
	if len(open) == 0 {
		return
	}
	if !r.Fix.Hints {
		s.line()
		s.line("For the failing scenarios, lines and hints, add --hints")
		return
	}
	for _, rule := range open {
		if rule.Status == judge.Fail || rule.MaxPoints > 0 { // the summary has said all about the others
			s.underItsTicket(r.Fix, rule)
		}
	}
	s.line()
	s.moreHints(open[0].ID)
}

// underItsTicket writes a rule in full.
func (s *sheet) underItsTicket(fix *result.Fix, rule result.Rule) {
	heading := "What broke"
	for _, ticket := range fix.Tickets {
		if ticket.Rule == rule.ID {
			heading = fmt.Sprint("Ticket ", ticket.Number)
		}
	}
	s.heading(heading)
	s.rule(rule)
}
