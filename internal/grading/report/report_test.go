package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/assignment"
)

// failedCap is the mark of an answer that ignores the cap, and prints markup.
func failedCap() result.Rule {
	rule := result.Rule{
		ID: "cap", Stage: rules.Production, Status: judge.Fail, MaxPoints: 6,
		Message: "a pause was longer than MaxDelay", Hint: "where does the growth stop?",
		Replay: &result.Replay{Steps: []result.Step{{File: "retry.go", Line: 1, Source: "select {"}}},
		Scenario: &evidence.Evidence{
			Policy: "Policy{Attempts: 4}", Story: "every call fails", Output: "<script>]]>",
			Timeline: []evidence.Row{{
				Label: "pause 3", Want: "3s", Got: "4s", WantTime: 3 * time.Second, GotTime: 4 * time.Second,
				Wrong: true, Note: "1s too long",
			}},
		},
	}
	for i := range result.MaxLines {
		line := submission.Problem{File: "retry.go", Line: i + 1, Source: "select {", Message: "waited here"}
		rule.Lines = append(rule.Lines, line)
	}
	return rule
}

// firstTry passes the core, fails cap, has concurrency unchecked, and has the rest blocked.
func firstTry() *result.Result {
	r := &result.Result{Round: assignment.Write, Status: result.Failed}
	r.Submission.Name = "task"
	for _, rule := range rules.All() {
		mark := result.Rule{ID: rule.ID, Stage: rule.Stage, Status: judge.Blocked, MaxPoints: rule.Points}
		switch {
		case rule.ID == "concurrency":
			r.Unchecked = []string{rule.ID}
			continue
		case rule.ID == "cap":
			mark = failedCap()
		case rule.Stage == rules.Core:
			mark.Status = judge.Pass
			mark.Points = rule.Points
		}
		r.Add(mark)
		if mark.Status != judge.Pass {
			r.FixOrder = append(r.FixOrder, mark.ID)
		}
	}
	return r
}

func written(t *testing.T, name string, r *result.Result) string {
	format, err := Named(name)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, format(&text, r))
	return text.String()
}

func TestJUnit(t *testing.T) {
	var got struct {
		XMLName xml.Name `xml:"testsuites"`
		Cases   []struct {
			Class   string    `xml:"classname,attr"`
			Name    string    `xml:"name,attr"`
			Skipped *struct{} `xml:"skipped"`
			Failure *struct {
				Message string `xml:"message,attr"`
				Text    string `xml:",chardata"`
			} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	text := written(t, "junit", firstTry())
	assert.Contains(t, text, `tests="21" failures="10" skipped="1"`)
	require.NoError(t, xml.Unmarshal([]byte(text), &got))
	require.Len(t, got.Cases, 21)
	assert.Nil(t, got.Cases[0].Failure)
	assert.NotNil(t, got.Cases[11].Failure, "a blocked rule")
	assert.NotNil(t, got.Cases[20].Skipped, "an unchecked rule")

	failed := got.Cases[10]
	assert.Equal(t, "retry.production cap", failed.Class+" "+failed.Name)
	assert.Equal(t, "a pause was longer than MaxDelay", failed.Failure.Message)
	const whole = `(?s)longer than MaxDelay.*1s too long.*<script>\]\]>`
	assert.Regexp(t, whole, failed.Failure.Text, "GitLab shows only the text")
}

// gradescopeTests returns each test as "number name status score/max".
func gradescopeTests(t *testing.T, r *result.Result) (tests []string) {
	var got gradescopeResult
	require.NoError(t, json.Unmarshal([]byte(written(t, "gradescope", r)), &got))
	for _, test := range got.Tests {
		text := fmt.Sprintf("%s %s %s %d/%d", test.Number, test.Name, test.Status, test.Score, test.MaxScore)
		tests = append(tests, text)
	}
	return tests
}

func TestGradescopeHasATestForEachCheckedRule(t *testing.T) {
	tests := gradescopeTests(t, firstTry())
	require.Len(t, tests, 20)
	assert.Equal(t, []string{"10 defaults passed 4/4", "11 cap failed 0/6", "12 jitter failed 0/6"}, tests[9:12])
}

func TestHTMLStandsAloneAndShowsMarkupAsText(t *testing.T) {
	page := written(t, "html", firstTry())
	assert.Contains(t, page, "&lt;script&gt;")
	assert.NotRegexp(t, `<script|https?:|src=`, page)
	assert.Contains(t, page, `<i style="width:75.0%"></i><i class="over" style="width:25.0%"></i>`)
}

func TestHeadline(t *testing.T) {
	unbuilt := func(p submission.Problem) *result.Result {
		return &result.Result{Status: result.BuildFailed, Problems: []submission.Problem{p}}
	}
	for want, r := range map[string]*result.Result{
		"every rule passed":                       {Status: result.Passed},
		"every rule that could be checked passed": {Status: result.Passed, Unchecked: []string{"concurrency"}},
		"it does not compile":                     unbuilt(submission.Problem{Line: 1}),
		"it could not be run":                     unbuilt(submission.Problem{}),
		"Do has another signature":                unbuilt(submission.Problem{Message: submission.OtherSignature}),
	} {
		assert.Equal(t, want, Headline(r))
	}
}

func TestWrapGoesByColumns(t *testing.T) {
	for text, lines := range map[string]int{
		strings.Repeat("x", 76):     1,
		strings.Repeat("x", 77):     2,
		strings.Repeat("見", 39):     2,
		strings.Repeat("word ", 31): 3,
	} {
		wrapped := plain(func(s *sheet) { s.wrap(margin, len(margin), text) })
		assert.Equal(t, lines, strings.Count(wrapped, "\n"), wrapped)
		assert.Equal(t, strings.ReplaceAll(text, " ", ""), strings.Join(strings.Fields(wrapped), ""))
	}
}

func TestALongFileNameLeavesRoomForTheLineAndTheMessage(t *testing.T) {
	rule := failedCap()
	rule.Lines[0].File = "hand-ins/surname_1234567_7654321_retry.go"
	rule.Lines[0].Line = 56
	got := plain(func(s *sheet) { s.oneLiners([]result.Rule{rule}) })
	assert.Equal(t, "✗ cap  a pause was longer than MaxDelay  surname_12345…:56\n", got)
}

func TestALowWindowKeepsTheScoreAndTheFirstRuleInView(t *testing.T) {
	r := firstTry()
	progress := Progress{Before: &result.Result{}, Now: r}
	for name, test := range map[string]struct {
		draw  func(s *sheet, rows int)
		below int // rows that others need
	}{
		"text":  {func(s *sheet, rows int) { s.textWithin(rows, r) }, 1},
		"watch": {func(s *sheet, rows int) { s.progressWithin(rows, "", progress) }, footerRows},
	} {
		within := func(rows int) string { return plain(func(s *sheet) { test.draw(s, rows) }) }
		whole := within(0)
		require.Greater(t, strings.Count(whole, "\n"), 24, name)
		assert.Equal(t, whole, within(strings.Count(whole, "\n")+test.below), name)

		cut := within(24)
		assert.LessOrEqual(t, strings.Count(cut, "\n")+test.below, 24, cut)
		assert.Regexp(t, `(?s)^50/96 .*✗ cap.*1s too long.*retry.go:1:.*<script>.*hint: `, cut)
		assert.Equal(t, name == "text", strings.Contains(cut, "For all of it"))
	}
}
