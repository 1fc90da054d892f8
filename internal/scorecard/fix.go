package scorecard

import (
	_ "embed"
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
)

// fixLayout is the sheet of the fix round. Its brief leaves nothing to be asked, so the code is the whole mark.
//
//go:embed fix.md.tmpl
var fixLayout string

// Diff needs a Fix with a Change.
func (s Sheet) Diff() string { return strings.Join(s.Fix.Change.Diff, "\n") }

// TicketQuestion returns what to ask about a ticket, closed or not.
func (Sheet) TicketQuestion(ticket result.Ticket) (rules.Question, error) {
	rule, err := rules.Find(ticket.Rule)
	return rule.FollowUp, err
}
