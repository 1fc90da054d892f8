package scorecard

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

func TestVerdict(t *testing.T) {
	all := rules.Facts{Retries: true, Pauses: true, PausesGrow: true, OthersStopIt: true, ReportsFailure: true}
	for want, r := range map[string]*result.Result{
		"works":             {Status: result.Passed, Reading: &result.Reading{FirstExample: all}},
		"works, with slips": {Status: result.Failed, Reading: &result.Reading{FirstExample: all}},
		"does not work":     {Status: result.Failed, Reading: &result.Reading{FirstExample: rules.Facts{Retries: true}}},
		"was not run":       {Status: result.BuildFailed},
	} {
		assert.Equal(t, want, Sheet{Result: r}.Verdict())
	}
}

func TestCodeIsMarkedAndStaysText(t *testing.T) {
	code, err := submission.Read("a.go", strings.NewReader("package retry\n\n// ```` \x1b[2J\nfunc Do() {}\n"))
	require.NoError(t, err)
	r := &result.Result{Submission: result.Submission{Files: []string{"a.go"}}}
	r.Add(result.Rule{ID: "backoff", MaxPoints: 7, Lines: []submission.Problem{{File: "a.go", Line: 4}}})

	var sheet strings.Builder
	require.NoError(t, Sheet{Result: r, Code: code}.Write(&sheet))
	assert.Contains(t, sheet.String(), "`````go\n")
	assert.Contains(t, sheet.String(), `\x1b[2J`)
	assert.Contains(t, sheet.String(), ">   4  func Do() {}  // ← backoff\n")
}
