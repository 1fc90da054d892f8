package scorecard

import (
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// Diff needs a Fix with a Change.
func (s Sheet) Diff() string { return strings.Join(s.Fix.Change.Diff, "\n") }

// TicketQuestion returns what to ask about a ticket, closed or not.
func (Sheet) TicketQuestion(ticket result.Ticket) (rules.Question, error) {
	rule, err := rules.Find(ticket.Rule)
	return rule.FollowUp, err
}
