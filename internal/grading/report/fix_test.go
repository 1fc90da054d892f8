package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

func TestWatchKeepsLinesAndHintsUntilAKeyAsks(t *testing.T) {
	r := &result.Result{
		Status: result.Failed, FixOrder: []string{"cap"},
		Fix: &result.Fix{Hints: true, Tickets: []result.Ticket{{Number: 1, Rule: "cap", State: result.Open}}},
		Rules: []result.Rule{{
			ID: "cap", Status: judge.Fail, MaxPoints: 6, Hint: "look up", Scenario: &evidence.Evidence{},
			Lines: []submission.Problem{{File: "retry.go", Line: 7}},
		}},
	}
	shown := func(p Progress) string {
		var screen strings.Builder
		require.NoError(t, p.Write(&screen))
		return screen.String()
	}
	assert.NotRegexp(t, "retry.go|hint|cap", shown(Progress{Now: r}))
	assert.NotRegexp(t, "retry.go|hint", shown(Progress{Now: r, List: true}))
	assert.Regexp(t, "(?s)retry.go:7.*look up", shown(Progress{Now: r, Hints: 1}))
	assert.Equal(t, 2, strings.Count(shown(Progress{Now: r, Hints: 2}), "hint:"))
}
