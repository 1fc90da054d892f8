package result

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/fix/change"
)

func TestAddCountsPointsByStage(t *testing.T) {
	var r Result
	r.Add(Rule{Stage: rules.Core, Points: 5, MaxPoints: 5})
	r.Add(Rule{Stage: rules.Core, MaxPoints: 6})
	r.Add(Rule{Stage: rules.Polish, Points: 3, MaxPoints: 3})
	assert.Equal(t, []Stage{{rules.Core, 5, 11}, {rules.Polish, 3, 3}}, r.Stages)
	assert.Equal(t, 8, r.Score)
	assert.Equal(t, 14, r.MaxScore)
}

func TestFirstFailedGoesByTheFixOrderAndSkipsWhatIsBlocked(t *testing.T) {
	r := Result{Rules: []Rule{
		{ID: "cap", Status: judge.Fail}, {ID: "wrap", Status: judge.Blocked}, {ID: "clock", Status: judge.Fail},
	}}
	for order, want := range map[string]string{"wrap clock cap": "clock", "wrap": "", "": ""} {
		r.FixOrder = strings.Fields(order)
		first, found := r.FirstFailed()
		assert.Equal(t, want, first.ID, order)
		assert.Equal(t, want != "", found, order)
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"as it is: é 見":         "as it is: é 見",
		"a\tb\nc\r":             `a b\nc\r`,
		"\x1b[2J\u009b":         `\x1b[2J\u009b`,
		"\u202e\u2028":          `\u202e\u2028`,
		"\xff":                  "\uFFFD",
		"  ::error::":           `  \::error::`,
		"a ##[b ##vso[c":        `a #\#[b #\#vso[c`,
		strings.Repeat("é", 11): strings.Repeat("é", 10) + "…",
	} {
		assert.Equal(t, want, Plain(text, 20))
	}
}

// filledWith has the text wherever a submission has a say, and that many entries in each list that it can make long.
func filledWith(text string, entries int) *Result {
	problem := submission.Problem{File: text, Source: text, Message: text}
	problems := slices.Repeat([]submission.Problem{problem}, entries)
	lines := slices.Repeat([]string{text}, entries)
	output := strings.Join(lines, "\n")
	steps := slices.Repeat([]Step{{File: text, Source: text, Note: text, Wrong: text}}, entries)
	return &Result{
		Submission:  Submission{Name: text, Files: []string{text}, PassedOver: problems},
		Problems:    problems,
		Sources:     []Source{{File: text, Lines: lines}},
		Reading:     &Reading{FirstExample: rules.Facts{Breakdown: text}},
		UnfairTests: []UnfairTest{{Name: text, At: problem, Output: output}},
		Fix:         &Fix{Tickets: []Ticket{{Text: text}}, Change: &change.Change{Diff: slices.Clone(lines)}},
		Rules: []Rule{{
			Message:  text,
			Lines:    problems,
			Faults:   []Fault{{CaughtBy: text, Hint: text}},
			Scenario: &evidence.Evidence{Output: output, Timeline: []evidence.Row{{Want: text, Got: text}}},
			Replay:   &Replay{Note: text, Steps: steps},
		}},
	}
}

func asJSON(t *testing.T, r *Result) string {
	data, err := json.Marshal(r)
	require.NoError(t, err)
	return string(data)
}

func TestTameLeavesNoControlCharacter(t *testing.T) {
	r := filledWith("\x1b", 1)
	require.Contains(t, asJSON(t, r), `\u001b`)
	r.Tame()
	assert.NotContains(t, asJSON(t, r), `\u001b`)
}

func TestTameBoundsTheSize(t *testing.T) {
	r := filledWith(strings.Repeat("x", 2000), 2000)
	r.Tame()
	assert.Less(t, len(asJSON(t, r)), 200<<10)
	assert.True(t, r.Sources[0].Cut)
}

func TestWithoutHintsLeavesTheOriginalWhole(t *testing.T) {
	r := &Result{Fix: &Fix{Hints: true}, Rules: []Rule{{
		ID: "cap", Message: "too long", Hint: "look up", FollowUp: rules.Question{Ask: "why?"},
		Lines: []submission.Problem{{Line: 7}}, Replay: &Replay{},
	}}}
	before := asJSON(t, r)
	bare := r.WithoutHints()
	assert.Equal(t, []Rule{{ID: "cap", Message: "too long"}}, bare.Rules)
	assert.False(t, bare.Fix.Hints)
	assert.Equal(t, before, asJSON(t, r))
}
