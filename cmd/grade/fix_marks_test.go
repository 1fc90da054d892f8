package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// storedFixPack is as a user keeps it, and must never be written anew. Its tickets are for success
// (5 points) and wrapped-errors (5), and it is also graded on attempts (6), last-error and panics (2).
const storedFixPack = "testdata/stored-fix-pack"

// Changes to its code, as pairs of old and new text.
var (
	mendFirst     = []string{"return result, lastErr", "return result, nil"}
	mendSecond    = []string{"errors.Is(target, err)", "errors.Is(err, target)"}
	breakAttempts = []string{"attempt >= p.Attempts", "attempt > p.Attempts"}
	breakBuild    = []string{"var zero T", "var zero Tee"}
	breakUngraded = []string{"p.OnRetry(attempt,", "p.OnRetry(0,"}
	crash         = []string{"errors.Is(target, err)", "err == target || p.RetryIf(err)"}
)

func storedAnswer(t *testing.T, changes ...[]string) string {
	pack, err := assignment.Open(storedFixPack)
	require.NoError(t, err)
	source := pack.Handout.Source
	for _, change := range changes {
		require.Contains(t, source, change[0])
		source = strings.Replace(source, change[0], change[1], 1)
	}
	return source
}

func onStoredPack(t *testing.T, source string, args ...string) string {
	cmd := command("", "grade", append(args, "-", "--pack", storedFixPack)...)
	cmd.Stdin = strings.NewReader(source)
	out := execute(t, cmd)
	require.Less(t, out.code, 2, out.stderr)
	return out.stdout
}

// The tests of internal/grading have the arithmetic of the marks in full.
func TestFixMarks(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		changes       [][]string
		status        result.Status
		score, closed int
		broken        []string
	}{
		"both mended": {[][]string{mendFirst, mendSecond, breakUngraded}, result.Passed, 10, 2, nil},
		"mended, and broken": {
			[][]string{mendFirst, mendSecond, breakAttempts}, result.Failed, 4, 2, []string{"attempts"},
		},
		"does not compile": {[][]string{mendFirst, breakBuild}, result.BuildFailed, 0, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gradeSource(t, storedAnswer(t, want.changes...), "--pack", storedFixPack)
			assert.Equal(t, assignment.Fix, r.Round)
			assert.Equal(t, want.status, r.Status)
			assert.Equal(t, want.score, r.Score)
			assert.Equal(t, 10, r.MaxScore)
			assert.Equal(t, want.closed, r.Fix.Closed())
			assert.Equal(t, want.broken, r.Fix.Broken)
			assert.Equal(t, len(want.changes), r.Fix.Change.Added)
		})
	}
}

func TestFixKeepsHintsUntilAsked(t *testing.T) {
	t.Parallel()
	source := storedAnswer(t, crash)
	crashed := gradeSource(t, source, "--pack", storedFixPack, "--hints").Rule("wrapped-errors")
	require.NotEmpty(t, crashed.Lines)
	hintStart := strings.Join(strings.Fields(crashed.Hint)[:3], " ")
	assert.Contains(t, onStoredPack(t, source, "--hints"), hintStart)

	for _, format := range []string{"text", "json", "junit", "gradescope", "html"} {
		report := onStoredPack(t, source, "--format", format)
		assert.Contains(t, report, "Since the database driver", format)
		assert.NotContains(t, report, hintStart, format)
		assert.NotRegexp(t, `stdin:\d|"line"|"follow_up"|"replay"`, report, format)
	}
}

func TestFixScorecard(t *testing.T) {
	t.Parallel()
	source := storedAnswer(t, mendFirst, breakAttempts) + "// \x1b[2J ```\n"
	sheet := onStoredPack(t, source, "scorecard")
	for _, want := range []string{
		"## Mark: 0/10, 1 of 2 tickets closed, 1 rule newly broken",
		"| ticket 1 | closed | success | 5/5 |",
		"| | **newly broken** | attempts | -6 |",
		"## The change: 3 lines added and 2 removed, of ",
		"````diff\n",
		"\n-            return result, lastErr\n+            return result, nil\n",
	} {
		assert.Contains(t, sheet, want)
	}
	assert.NotContains(t, sheet, "\x1b")
	assert.NotContains(t, sheet, "rewrite")
}

func TestFixSpreadsheetNamesABrokenRule(t *testing.T) {
	t.Parallel()
	download := tree{
		"ada/retry.go": storedAnswer(t, mendFirst, mendSecond, breakAttempts),
		"bo/retry.go":  storedAnswer(t),
	}.write(t)
	marks := t.TempDir()
	succeed(t, command("", "grade", "class", download, "--out", marks, "--pack", storedFixPack))
	row := gradebook(t, marks)[0]
	assert.Equal(t, "broke attempts (-6)", row["note"])
	assert.Equal(t, "4", row["score"])
}

func TestAutograderOfTheFixRound(t *testing.T) {
	skipUnlessSlow(t)
	dir := unpackAutograder(t, storedAnswer(t, mendFirst), "--pack", root(t)+"/cmd/grade/"+storedFixPack)

	// What run_autograder runs. TestAutograder covers the scripts around it.
	report := succeed(t, command(dir, "grade", "submission", "--pack", "source/pack", "--min-score", "0",
		"--format", "gradescope"))
	var got gradescopeResults
	require.NoError(t, json.Unmarshal([]byte(report), &got))
	assert.Equal(t, 5, got.Score)
}
