package grading

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// fixMarks settles an answer that passes all but some rules. The tickets are for success (5 points),
// wrapped-errors (5) and concurrency (4), and the pack is also graded on attempts (6).
func fixMarks(t *testing.T, status result.Status, lost, unchecked []string) *result.Result {
	asked := assignment.Assignment{Round: assignment.Fix, Handout: &assignment.Handout{
		Rules:   []string{"success", "attempts", "wrapped-errors", "concurrency"},
		Tickets: []assignment.Ticket{{Rule: "success"}, {Rule: "wrapped-errors"}, {Rule: "concurrency"}},
	}}
	selected, err := asked.Select()
	require.NoError(t, err)
	g := &Grader{asked: asked, rules: selected}

	r := &result.Result{Status: status, FixOrder: lost, Unchecked: unchecked, Fix: g.blankFix()}
	for _, rule := range selected {
		switch {
		case slices.Contains(lost, rule.ID):
			r.Add(markOf(judge.Verdict{Rule: rule, Status: judge.Fail}))
		case !slices.Contains(unchecked, rule.ID):
			r.Add(markOf(judge.Verdict{Rule: rule, Status: judge.Pass}))
		}
	}
	return g.settleFix(nil, r)
}

func TestMarksOfTheFixRound(t *testing.T) {
	for name, test := range map[string]struct {
		status          result.Status
		lost, unchecked string
		score, most     int
		tickets, broken string
	}{
		"untouched": {
			status: result.Failed, lost: "success wrapped-errors concurrency",
			score: 0, most: 14, tickets: "open open open",
		},
		"one mended": {
			status: result.Failed, lost: "success concurrency",
			score: 5, most: 14, tickets: "open closed open",
		},
		"all mended": {
			status: result.Passed,
			score:  14, most: 14, tickets: "closed closed closed",
		},
		"mended, and broken": {
			status: result.Failed, lost: "attempts",
			score: 8, most: 14, tickets: "closed closed closed", broken: "attempts",
		},
		"more broken than mended": {
			status: result.Failed, lost: "attempts wrapped-errors concurrency",
			score: 0, most: 14, tickets: "closed open open", broken: "attempts",
		},
		"what does not compile has broken no rule": {
			status: result.BuildFailed, lost: "success attempts wrapped-errors concurrency",
			score: 0, most: 14, tickets: "open open open",
		},
		"a ticket that cannot be checked is neither closed nor open": {
			status: result.Failed, lost: "success", unchecked: "concurrency",
			score: 5, most: 10, tickets: "open closed unchecked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := fixMarks(t, test.status, strings.Fields(test.lost), strings.Fields(test.unchecked))
			var states []string
			for _, ticket := range r.Fix.Tickets {
				states = append(states, string(ticket.State))
			}
			assert.Equal(t, test.score, r.Score)
			assert.Equal(t, test.most, r.MaxScore)
			assert.Equal(t, test.tickets, strings.Join(states, " "))
			assert.Equal(t, test.broken, strings.Join(r.Fix.Broken, " "))
		})
	}
}
