package scorecard

import (
	"fmt"
	"slices"
	"strings"
)

const (
	half   = 50 // of the mark
	wanted = 3  // questions, for all of their half
)

type topic struct {
	Name     string
	Question string
	StandIn  bool // it counts in place of one that the brief leaves out
}

var topics = []topic{
	{"last-error", "What comes back after the last failure?", false},
	{"jitter", "Should there be jitter?", false},
	{"cap", "Is there a cap on the pause?", false},
	{"cancellation", "Can the caller cancel?", true},
	{"idempotency", "Is the operation safe to repeat?", true},
	{"other", "Another good question", true},
}

// Names lists what ParseAsked accepts.
func Names() (names []string) {
	for _, t := range topics {
		names = append(names, t.Name)
	}
	return append(names, "none")
}

// Asked is the questions that a candidate asked.
type Asked struct{ names []string }

// ParseAsked checks the names of questions.
func ParseAsked(names []string) (*Asked, error) {
	asked := &Asked{}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if !slices.Contains(Names(), name) {
			valid := strings.Join(Names(), ", ")
			return nil, fmt.Errorf("unknown question %q in --asked; the valid ones are %s", name, valid)
		}
		if name != "none" && !asked.Has(name) {
			asked.names = append(asked.names, name)
		}
	}
	return asked, nil
}

// Has reports whether a question was asked. a may be nil.
func (a *Asked) Has(name string) bool { return a != nil && slices.Contains(a.names, name) }

// Count is how many of the questions count.
func (a *Asked) Count() int { return min(len(a.names), wanted) }

// Mark is the questions' half of the mark.
func (a *Asked) Mark() int { return share(a.Count(), wanted) }

// share scales to half of the mark, and rounds.
func share(got, most int) int { return (half*got + most/2) / most }
