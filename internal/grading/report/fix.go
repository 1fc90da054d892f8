package report

import (
	"fmt"
	"io"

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

// tickets stands where other rounds have the score by stage.
func (s *sheet) tickets(r *result.Result) {
	status := map[result.TicketState]judge.Status{result.Open: judge.Fail, result.Closed: judge.Pass}
	for _, ticket := range r.Fix.Tickets {
		label := s.paint(fmt.Sprintf("Ticket %d, %s:", ticket.Number, ticket.State), color.Bold)
		s.wrap(fmt.Sprintf("%s %s ", s.mark(status[ticket.State]), label), len(margin), ticket.Text)
	}
	if len(r.Fix.Broken) == 0 {
		return
	}
	s.heading("Newly broken")
	for _, id := range r.Fix.Broken {
		rule := r.Rule(id)
		rule.Scenario = nil
		s.rule(rule)
	}
}

// fixText goes on from the summary.
func (s *sheet) fixText(w io.Writer, r *result.Result) error {
	open := r.ToFix()
	if !r.Fix.Hints && len(open) > 0 {
		s.line()
		s.line("For the failing scenarios, lines and hints, add --hints")
		return s.send(w)
	}
	for _, rule := range open {
		if rule.Status == judge.Fail || rule.MaxPoints > 0 {
			s.inFull(r, rule)
		}
	}
	if len(open) > 0 {
		s.line()
		s.line("More hints: ", Command(), " explain ", open[0].ID)
	}
	return s.send(w)
}

// fixProgress goes on from the summary. The first hint that is asked for is the next rule in full.
func (s *sheet) fixProgress(w io.Writer, p Progress) error {
	if p.List {
		s.line()
		s.oneLiners(p.Now.WithoutHints().Rules)
		return s.send(w)
	}
	if p.Before != nil && len(p.Now.Problems) == 0 {
		s.changes(p.Before, p.Now)
	}
	open := p.Now.ToFix()
	if len(open) > 0 && p.Hints > 0 {
		s.inFull(p.Now, open[0])
		s.furtherHints(open[0], p.Hints-1)
	}
	return s.send(w)
}

func (s *sheet) inFull(r *result.Result, rule result.Rule) {
	title := "What broke"
	for _, ticket := range r.Fix.Tickets {
		if ticket.Rule == rule.ID {
			title = fmt.Sprint("Ticket ", ticket.Number)
		}
	}
	s.heading(title)
	s.rule(rule)
}
