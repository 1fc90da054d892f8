package scorecard

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

func TestVerdict(t *testing.T) {
	all := rules.Facts{Retries: true, Pauses: true, PausesGrow: true, OthersStopIt: true, ReportsFailure: true}
	some := rules.Facts{Retries: true}
	for want, r := range map[string]*result.Result{
		"works":             {Status: result.Passed, Reading: &result.Reading{FirstExample: all}},
		"works, with slips": {Status: result.Failed, Reading: &result.Reading{FirstExample: all}},
		"does not work":     {Status: result.Failed, Reading: &result.Reading{FirstExample: some}},
		"was not run":       {Status: result.BuildFailed},
	} {
		assert.Equal(t, want, Sheet{Result: r}.Verdict())
	}
}

func TestMarks(t *testing.T) {
	for _, test := range []struct {
		score, of int
		asked     string
		total     string
	}{
		{44, 50, "jitter,idempotency", "**77/100**"},
		{56, 56, "last-error,jitter,cap,other", "**100/100**"},
		{92, 92, "none", "**50/100**"},
		{50, 56, "cap, cap", "**62/100**"},
	} {
		asked, err := ParseAsked(strings.Split(test.asked, ","))
		require.NoError(t, err)
		r := &result.Result{Score: test.score, MaxScore: test.of}
		assert.Contains(t, written(t, Sheet{Result: r, Asked: asked}), test.total, test.asked)
	}
}

func written(t *testing.T, sheet Sheet) string {
	var text strings.Builder
	require.NoError(t, sheet.Write(&text))
	require.True(t, strings.HasPrefix(text.String(), Title))
	return text.String()
}

func TestASubmissionsTextIsNotMarkup(t *testing.T) {
	for _, round := range assignment.Rounds() {
		r := &result.Result{
			Round: round, Status: result.BuildFailed, MaxScore: 50, Fix: &result.Fix{},
			Problems: []submission.Problem{{File: "a_b.go", Line: 3, Message: "<img src=x> | [a](https://b)"}},
		}
		const want = `- a\_b.go:3: \<img src=x\> \| \[a\](https\://b)`
		assert.Contains(t, written(t, Sheet{Result: r}), "\n\n"+want+"\n\n", round)
	}
}

func TestCodeIsMarkedAndStaysText(t *testing.T) {
	code, err := submission.Read("a.go", strings.NewReader("package retry\n\n// ```` \x1b[2J\nfunc Do() {}\n"))
	require.NoError(t, err)
	r := &result.Result{Submission: result.Submission{Files: []string{"a.go"}}}
	r.Add(result.Rule{ID: "backoff", MaxPoints: 7, Lines: []submission.Problem{{File: "a.go", Line: 4}}})

	sheet := written(t, Sheet{Result: r, Code: code})
	assert.Contains(t, sheet, "`````go\n")
	assert.Contains(t, sheet, `\x1b[2J`)
	assert.Contains(t, sheet, ">   4  func Do() {}  // ← backoff\n")
}
