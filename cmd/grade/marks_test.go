package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

// firstRelease unpacks marks that the first release wrote, with --rules success,defaults, for a
// made-up Canvas class of four. It took group_1_105_5005_retry.go for the work of student 1.
func firstRelease(t *testing.T, out string) {
	archive, err := zip.OpenReader("testdata/first-release-marks.zip")
	require.NoError(t, err)
	defer archive.Close()
	require.NoError(t, os.CopyFS(out, archive))
}

func TestTheFirstReleasesMarksAreTakenUpWhole(t *testing.T) {
	t.Parallel()
	const export = "Student,ID,Section,Retry (7)\nPoints Possible,,,18\nMax Muster,102,A,\n"
	dir := tree{
		"late/newcomer_LATE_104_5009_retry.go": corpus.Reference(),
		"again/group_1_105_5005_retry.go":      corpus.Reference(),
		"export.csv":                           export,
	}.write(t)
	out := filepath.Join(dir, "marks")
	grade := func(args ...string) (rowsByID map[string]map[string]string) {
		args = append([]string{"class", "--out", "marks", "--rules", "success,defaults"}, args...)
		succeed(t, command(dir, "grade", args...))
		rowsByID = map[string]map[string]string{}
		for _, row := range gradebook(t, out) {
			require.NotContains(t, rowsByID, row["id"])
			rowsByID[row["id"]] = row
		}
		return rowsByID
	}
	firstRelease(t, out)
	before := gradebook(t, out)
	require.Len(t, before, 4)
	var results []string
	for _, row := range before {
		results = append(results, readFile(t, out, jsonOf(row)))
	}

	otherRules := execute(t, command(dir, "grade", "class", "late", "--out", "marks"))
	assert.Equal(t, 2, otherRules.code)
	assert.Contains(t, otherRules.stderr, "--rules success,defaults")

	after := grade("late")
	assert.Len(t, after, 5)
	for i, row := range before {
		assert.Subset(t, after[row["id"]], row)
		assert.JSONEq(t, results[i], readFile(t, out, jsonOf(row)))
		assert.Contains(t, readFile(t, out, row["feedback"]), "<h1>"+row["score"]+"/9")
		assert.Contains(t, readFile(t, out, "index.html"), row["feedback"])
	}

	after = grade("again", "--gradebook", "export.csv")
	assert.Len(t, after, 5)
	assert.Contains(t, after, "105")
	assert.NotContains(t, after, "1")
	assert.Contains(t, readFile(t, out, "upload", "gradebook.csv"), "Max Muster,102,A,10\n")
}
