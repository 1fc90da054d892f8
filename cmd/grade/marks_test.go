package main

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

const exportHead = "Student,ID,Section,Retry (7)\nPoints Possible,,,18\n"

// firstRelease unpacks marks that the first release wrote, with --rules success,defaults, for a
// made-up Canvas class of four. It took group_1_105_5005_retry.go for the work of student 1.
func firstRelease(t *testing.T, beside tree) (dir, out string) {
	archive, err := zip.OpenReader("testdata/first-release-marks.zip")
	require.NoError(t, err)
	defer archive.Close()
	dir = beside.write(t)
	out = filepath.Join(dir, "marks")
	require.NoError(t, os.CopyFS(out, archive))
	return dir, out
}

func TestTheFirstReleasesMarksAreTakenUp(t *testing.T) {
	t.Parallel()
	right := corpus.Reference()
	downloads := tree{
		"late/newcomer_LATE_104_5009_retry.go": right,
		"again/group_1_105_5005_retry.go":      right,
		"export.csv":                           exportHead + "Max Muster,102,A,\n",
	}
	args := []string{"--out", "marks", "--rules", "success,defaults"}

	t.Run("whole", func(t *testing.T) {
		dir, out := firstRelease(t, downloads)
		before := gradebook(t, out)
		results := map[string]string{}
		for _, row := range before {
			name := row["feedback"][:len(row["feedback"])-len("html")] + "json"
			results[name] = readFile(t, out, name)
		}
		assert.Equal(t, 2, execute(t, command(dir, "grade", "class", "late", "--out", "marks")).code, "other rules")
		succeed(t, command(dir, "grade", append([]string{"class", "late"}, args...)...))

		after := map[string]map[string]string{}
		for _, row := range gradebook(t, out) {
			after[row["id"]] = row
		}
		assert.Len(t, after, len(before)+1)
		for _, row := range before {
			assert.Subset(t, after[row["id"]], row)
			assert.Contains(t, readFile(t, out, row["feedback"]), "<h1>"+row["score"]+"/9")
		}
		for name, text := range results {
			assert.JSONEq(t, text, readFile(t, out, name))
		}

		succeed(t, command(dir, "grade", append([]string{"class", "again", "--gradebook", "export.csv"}, args...)...))
		assert.Equal(t, []string{"101", "105", "102", "104", "103"}, columnsOf(gradebook(t, out), "id"))
		assert.Contains(t, readFile(t, out, "upload", "gradebook.csv"), "Max Muster,102,A,10\n")
	})

	t.Run("without its CSV", func(t *testing.T) {
		dir, out := firstRelease(t, downloads)
		before := columnsOf(gradebook(t, out), "student", "id", "score", "feedback")
		require.NoError(t, os.Remove(filepath.Join(out, "grades.csv")))
		succeed(t, command(dir, "grade", append([]string{"class", "late"}, args...)...))
		assert.Subset(t, columnsOf(gradebook(t, out), "student", "id", "score", "feedback"), before)
	})
}

func TestRunsAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	const runs = 4
	downloads := tree{}
	for i := range runs {
		downloads[fmt.Sprintf("%d/student%[1]d.go", i)] = corpus.Reference()
	}
	dir := downloads.write(t)
	var started []*exec.Cmd
	for i := range runs {
		cmd := command(dir, "grade", "class", fmt.Sprint(i), "--out", "marks", "--rules", "success")
		require.NoError(t, cmd.Start())
		started = append(started, cmd)
	}
	for _, cmd := range started {
		assert.NoError(t, cmd.Wait())
	}
	rows := gradebook(t, filepath.Join(dir, "marks"))
	require.Len(t, rows, runs)
	for _, row := range rows {
		assert.FileExists(t, filepath.Join(dir, "marks", row["feedback"]))
	}
}

func TestALateRunKeepsNamesEditsAndTheUpload(t *testing.T) {
	t.Parallel()
	right := corpus.Reference()
	dir := tree{
		"all/a_1_10_retry.go":    right,
		"b_LATE_2_11_hw.zip":     tree{"retry.go": right}.zip(t),
		"renamed_2_12_answer.go": right,
		"export.csv":             exportHead + "First,1,A,\nSecond,2,A,\nThird,3,A,\n",
	}.write(t)
	out := filepath.Join(dir, "marks")
	run := func(args ...string) string {
		args = append([]string{"class", "--out", "marks", "--rules", "success"}, args...)
		return succeed(t, command(dir, "grade", args...))
	}
	run("all", "--gradebook", "export.csv")
	page := filepath.Join(out, gradebook(t, out)[0]["feedback"])
	require.NoError(t, os.WriteFile(page, []byte("my own words"), 0o666))

	assert.Contains(t, run("b_LATE_2_11_hw.zip"), "is from an earlier run")
	want := []string{"First passed false", "Second passed true", "Third missing "}
	assert.Equal(t, want, columnsOf(gradebook(t, out), "student", "status", "late"))
	assert.Equal(t, "my own words", readFile(t, page))
	assert.FileExists(t, filepath.Join(out, "upload", "feedback.zip"))

	run("renamed_2_12_answer.go")
	want[1] = "Second passed false"
	assert.Equal(t, want, columnsOf(gradebook(t, out), "student", "status", "late"))
}

func TestGarbledNamesGetAWord(t *testing.T) {
	t.Parallel()
	right := corpus.Reference()
	dir := tree{"class.zip": tree{"\x95\\\x88\xea/retry.go": right, "\x95\\\x93\xf1/retry.go": right}.zip(t)}.write(t)
	printed := succeed(t, command(dir, "grade", "class", "class.zip", "--out", "marks", "--rules", "success"))
	assert.Contains(t, printed, "2 in the class")
	assert.Contains(t, printed, "probably garbled")
}
