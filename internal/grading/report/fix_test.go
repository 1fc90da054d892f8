package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// halfMended has an open ticket for cap, a closed one for wrap, and panics newly broken. It has its hints.
func halfMended() *result.Result {
	r := &result.Result{
		Round: assignment.Fix, Status: result.Failed, FixOrder: []string{"cap", "panics"}, Reading: &result.Reading{},
		Fix: &result.Fix{Hints: true, Broken: []string{"panics"}, Tickets: []result.Ticket{
			{Number: 1, Rule: "cap", Text: "It sleeps for hours.", State: result.Open},
			{Number: 2, Rule: "wrap", Text: "It gives up early.", State: result.Closed},
		}},
	}
	r.Add(result.Rule{ID: "success", Status: judge.Pass})
	r.Add(result.Rule{ID: "wrap", Status: judge.Pass, Points: 4, MaxPoints: 4})
	r.Add(failedCap())
	r.Add(result.Rule{ID: "panics", Status: judge.Fail, Points: -2, Message: "it was swallowed"})
	return r
}

// whereToLook is all that gives the first ticket away.
const whereToLook = `\bcap\b|MaxDelay|every call fails|retry\.go|growth`

func TestOnlyJSONNamesAnOpenTicketsRuleUnasked(t *testing.T) {
	for _, format := range Names() {
		assert.Regexp(t, `(?s)longer than MaxDelay.*growth`, written(t, format, halfMended()), format)

		unasked := written(t, format, halfMended().WithoutHints())
		assert.Contains(t, unasked, "It sleeps for hours.", format)
		assert.Contains(t, unasked, "it was swallowed", format)
		if format == "json" {
			assert.Contains(t, unasked, `"rule": "cap"`)
		} else {
			assert.NotRegexp(t, whereToLook, unasked, format)
		}
	}
}

func TestTicketsAreTheTestsOfTheFixRound(t *testing.T) {
	want := []string{"1 Ticket 1 failed 0/6", "2 Ticket 2 passed 4/4", "3 panics failed -2/0"}
	assert.Equal(t, want, gradescopeTests(t, halfMended()))
	assert.Equal(t, want, gradescopeTests(t, halfMended().WithoutHints()))

	r := halfMended()
	r.Fix.Tickets[1].State = result.Unchecked
	assert.Contains(t, written(t, "junit", r), `tests="3" failures="2" skipped="1"`)
}

func TestWatchKeepsAllBackUntilAHintIsAskedFor(t *testing.T) {
	shown := func(p Progress) string {
		p.Now = halfMended()
		var screen strings.Builder
		require.NoError(t, p.Write(&screen))
		return screen.String()
	}
	for _, unasked := range []Progress{{}, {List: true}, {Replay: true}} {
		assert.NotRegexp(t, whereToLook, shown(unasked))
	}
	assert.Contains(t, shown(Progress{Replay: true}), "press h first")
	assert.Regexp(t, "(?s)retry.go:1.*growth", shown(Progress{Hints: 1}))
	assert.Equal(t, 2, strings.Count(shown(Progress{Hints: 2}), "hint:"))
	assert.Contains(t, shown(Progress{Hints: 1, List: true}), "✗ cap  a pause was longer than MaxDelay\n")
	assert.Contains(t, shown(Progress{Hints: 1, Replay: true}), "Where it happened")
}
