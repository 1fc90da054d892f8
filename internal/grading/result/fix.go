package result

import "example.com/retrykata/internal/rounds/fix/change"

// A Fix is what the fix round adds to a result.
type Fix struct {
	Handout string         `json:"handout"` // tells one pack's results from another's
	Seed    uint64         `json:"seed"`
	Hints   bool           `json:"hints"` // whether rules have their lines and hints
	Tickets []Ticket       `json:"tickets"`
	Broken  []string       `json:"broken,omitempty"` // rules that the handout passed, and the answer does not
	Change  *change.Change `json:"change,omitempty"` // if there was code to read
}

// A Ticket is a planted bug, and what has become of it.
type Ticket struct {
	Number int         `json:"number"`
	Rule   string      `json:"rule"`
	Text   string      `json:"text"`
	State  TicketState `json:"state"`
}

// A TicketState says whether a ticket's rule passes.
type TicketState string

const (
	Open      TicketState = "open"
	Closed    TicketState = "closed"
	Unchecked TicketState = "unchecked" // its rule did not fail, but this machine cannot fully check it
)

// Closed returns how many tickets are closed.
func (f *Fix) Closed() int {
	count := 0
	for _, ticket := range f.Tickets {
		if ticket.State == Closed {
			count++
		}
	}
	return count
}

// Handout identifies the pack of a fix round's result. It is empty in other rounds.
func (r *Result) Handout() string {
	if r.Fix == nil {
		return ""
	}
	return r.Fix.Handout
}

// WithoutHints returns a fix round's result with nothing that says where to look or what to change.
func (r *Result) WithoutHints() *Result {
	fix := *r.Fix
	fix.Hints = false
	bare := *r
	bare.Fix = &fix
	bare.Rules = nil
	for _, rule := range r.Rules {
		// What may stay is listed, so that a new kind of help is kept back too.
		bare.Rules = append(bare.Rules, Rule{
			ID: rule.ID, Stage: rule.Stage, Status: rule.Status, Points: rule.Points, MaxPoints: rule.MaxPoints,
			Message: rule.Message, BlockedBy: rule.BlockedBy, Scenario: rule.Scenario,
		})
	}
	return &bare
}
