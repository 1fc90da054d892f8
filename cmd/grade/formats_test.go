package main

import (
	"encoding/json"
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

// reportOn grades an answer that ignores the cap and prints markup, to a file.
func reportOn(t *testing.T, format string) string {
	dir := tree{"retry.go": corpus.Edit(`- limit := float64(p.MaxDelay)
+ p.MaxDelay = 1000 * time.Hour; println("<script>]]>")
+ limit := float64(p.MaxDelay)`).Source}.write(t)
	out := execute(t, command(dir, "grade", "--stage", "core", "--rules", "cap", "--format", format, "--out", "report"))
	require.Equal(t, 1, out.code, out.stderr)
	require.Empty(t, out.stdout)
	return readFile(t, dir, "report")
}

func TestJSONKeepsItsFieldNames(t *testing.T) {
	t.Parallel()
	var got struct {
		Schema, Score int
		Status        string
		MaxScore      int `json:"max_score"`
		Rules         []json.RawMessage
	}
	require.NoError(t, json.Unmarshal([]byte(reportOn(t, "json")), &got))
	assert.Equal(t, []int{1, 50, 56, 11}, []int{got.Schema, got.Score, got.MaxScore, len(got.Rules)})
	assert.Equal(t, "failed", got.Status)
	assert.JSONEq(t, `{"id": "success", "stage": "core", "status": "pass", "points": 5, "max_points": 5, "message": ""}`, string(got.Rules[0]))
	assert.Regexp(t, `"want_ns": 3000000000,\s+"got_ns": 4000000000`, string(got.Rules[10]))
}

func TestJUnit(t *testing.T) {
	t.Parallel()
	var got struct {
		XMLName xml.Name `xml:"testsuites"`
		Cases   []struct {
			Class   string `xml:"classname,attr"`
			Name    string `xml:"name,attr"`
			Failure *struct {
				Message string `xml:"message,attr"`
				Text    string `xml:",chardata"`
			} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal([]byte(reportOn(t, "junit")), &got))
	require.Len(t, got.Cases, 11)
	assert.Nil(t, got.Cases[0].Failure)
	failed := got.Cases[10]
	assert.Equal(t, "retry.production cap", failed.Class+" "+failed.Name)
	assert.Equal(t, "a pause was longer than MaxDelay", failed.Failure.Message)
	assert.Regexp(t, `(?s)longer than MaxDelay.*1s too long.*<script>\]\]>`, failed.Failure.Text, "GitLab shows only the text")
}

type gradescopeResults struct {
	Score            int
	OutputFormat     string `json:"output_format"`
	TestOutputFormat string `json:"test_output_format"`
	Tests            []struct {
		Name, Number, Status, Output string
		Score                        int
		MaxScore                     int `json:"max_score"`
	}
}

func TestGradescopeFormat(t *testing.T) {
	t.Parallel()
	var got gradescopeResults
	require.NoError(t, json.Unmarshal([]byte(reportOn(t, "gradescope")), &got))
	assert.Equal(t, 50, got.Score)
	assert.Equal(t, "text text", got.OutputFormat+" "+got.TestOutputFormat, "the default would render a submission's HTML")
	require.Len(t, got.Tests, 11)
	assert.Equal(t, "passed", got.Tests[0].Status)
	failed := got.Tests[10]
	assert.Equal(t, []string{"cap", "11", "failed"}, []string{failed.Name, failed.Number, failed.Status})
	assert.Equal(t, []int{0, 6}, []int{failed.Score, failed.MaxScore})
	assert.Contains(t, failed.Output, "1s too long")
}

func TestHTMLFormat(t *testing.T) {
	t.Parallel()
	page := reportOn(t, "html")
	assert.Contains(t, page, "&lt;script&gt;")
	assert.NotRegexp(t, `<script|https?:|src=`, page)
	assert.Contains(t, page, `<i style="width:75.0%"></i><i class="over" style="width:25.0%"></i>`)
}
