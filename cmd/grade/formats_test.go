package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/result"
)

// releasedPacks unpacks what the first release wrote, and returns the folder.
func releasedPacks(t *testing.T) string {
	archive, err := txtar.ParseFile("testdata/first-release-packs.txtar")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, txtar.Write(archive, dir))
	return dir
}

// fieldsOf returns each value in a JSON text by its path, such as .rules[3].points.
func fieldsOf(t *testing.T, text string) map[string]any {
	fields := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"."+key, inner)
			}
		case []any:
			fields[path+".length"] = len(value)
			for i, inner := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), inner)
			}
		default:
			fields[path] = value
		}
	}
	var whole any
	require.NoError(t, json.Unmarshal([]byte(text), &whole))
	walk("", whole)
	return fields
}

var (
	// mayDiffer is wording, the scenario that is shown, and the machine. All else must keep its value.
	mayDiffer = regexp.MustCompile(`^\.rules\[\d+\]\.(message|hint|scenario|lines)|^\.(versions|protections)`)
	innerList = regexp.MustCompile(`(timeline|lines)\[\d+\]`)
)

// kindOf names a field and its type, whichever row of a timeline it stands in.
func kindOf(path string, value any) string {
	return fmt.Sprintf("%s is a %T", innerList.ReplaceAllString(path, "$1[]"), value)
}

func TestResultsOfTheFirstReleaseStillHold(t *testing.T) {
	t.Parallel()
	dir := releasedPacks(t)
	for _, answer := range []string{"plain", "interview", "typo.go"} {
		t.Run(answer, func(t *testing.T) {
			stored := readFile(t, dir, answer+".json")
			then := fieldsOf(t, stored)

			var decoded result.Result
			require.NoError(t, json.Unmarshal([]byte(stored), &decoded))
			encoded, err := json.Marshal(decoded)
			require.NoError(t, err)
			assert.Subset(t, fieldsOf(t, string(encoded)), then, "decoding loses nothing")

			out := execute(t, command(dir, "grade", answer, "--format", "json"))
			require.Equal(t, 1, out.code, out.stderr)
			now := fieldsOf(t, out.stdout)
			kinds := map[string]bool{}
			for path, value := range now {
				kinds[kindOf(path, value)] = true
			}
			for _, path := range slices.Sorted(maps.Keys(then)) {
				assert.True(t, kinds[kindOf(path, then[path])], "%s no longer", kindOf(path, then[path]))
				if !mayDiffer.MatchString(path) {
					assert.Equal(t, then[path], now[path], path)
				}
			}
			if answer == "plain" { // its third pause is 4s, with a cap of 3s
				assert.Regexp(t, `"want_ns": 3000000000,\s+"got_ns": 4000000000,\s+"wrong": true`, out.stdout)
			}
		})
	}
}

func TestAnInterviewPackOfTheFirstReleaseGetsItsMark(t *testing.T) {
	t.Parallel()
	sheet := execute(t, command(releasedPacks(t), "grade", "scorecard", "interview", "--asked", "jitter,cap")).stdout
	assert.Contains(t, sheet, "| Code | 39/50 | 39 of 50 points")
	assert.Contains(t, sheet, "**72/100**")
}

// gradescopeResults is what Gradescope reads. Package report tests the formats in detail.
type gradescopeResults struct {
	Score            int
	OutputFormat     string `json:"output_format"`
	TestOutputFormat string `json:"test_output_format"`
	Tests            []gradescopeTest
}

type gradescopeTest struct {
	Name, Number, Status, Output string
	Score                        int
	MaxScore                     int `json:"max_score"`
}

func TestAReportGoesToItsFile(t *testing.T) {
	t.Parallel()
	dir := releasedPacks(t)
	const args = "plain --stage core --rules cap --format gradescope --out report"
	out := execute(t, command(dir, "grade", strings.Fields(args)...))
	require.Equal(t, outcome{code: 1}, out)

	var got gradescopeResults
	require.NoError(t, json.Unmarshal([]byte(readFile(t, dir, "report")), &got))
	assert.Equal(t, 50, got.Score)
	assert.Equal(t, "text", got.OutputFormat, "the default would render a submission's HTML")
	assert.Equal(t, "text", got.TestOutputFormat)
	require.Len(t, got.Tests, 11)
	failed := got.Tests[10]
	assert.Contains(t, failed.Output, "1s too long")
	assert.Equal(t, gradescopeTest{"cap", "11", "failed", failed.Output, 0, 6}, failed)
}
