package scorecard

import (
	"fmt"
	"slices"
	"strings"
)

const (
	half   = 50
	wanted = 3 // questions
)

type topic struct {
	Name, Question string
	StandIn        bool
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
		if name = strings.TrimSpace(name); !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("unknown question %q in --asked; the valid ones are %s", name, strings.Join(Names(), ", "))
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

func share(got, most int) int { return (half*got + most/2) / most }
