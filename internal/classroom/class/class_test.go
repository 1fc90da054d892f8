package class

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/rounds/assignment"
)

func TestARerunGradesOnlyWhatChanged(t *testing.T) {
	teacher := newTeacher(t)
	download := tree{"a.go": right, "b.go": wrong, "c/": ""}
	assert.Contains(t, teacher.grade(download), "3 graded, 0 already done")
	assert.Contains(t, teacher.grade(download), "0 graded, 3 already done")
	download["a.go"] += "// better"
	assert.Contains(t, teacher.grade(download), "1 graded, 2 already done")
	assert.EqualValues(t, 3, teacher.grader.built.Load())
	teacher.grader.rules = teacher.grader.rules[:1]
	assert.Contains(t, teacher.grade(download), "3 graded, 0 already done")
}

func TestOneTableHoldsOneAssignment(t *testing.T) {
	for words, test := range map[string]struct {
		round  assignment.Round
		change func(*fakeGrader)
	}{
		"round: --round write":            {assignment.Write, func(g *fakeGrader) { g.round = assignment.Fix }},
		"--pack":                          {assignment.Fix, func(g *fakeGrader) { g.handout = "another" }},
		"rules: --rules success,defaults": {assignment.Write, func(g *fakeGrader) { g.rules = g.rules[:1] }},
	} {
		teacher := newTeacher(t)
		teacher.grader.round = test.round
		teacher.grade(tree{"class.zip": tree{"a\x1b[2J.go": right}.zip(t)})
		test.change(teacher.grader)
		teacher.refuses(tree{"b.go": right}, "use the same "+words)
		teacher.refuses(tree{"b.go": right}, `that of a\x1b[2J,`)
	}
}

func TestALateRunKeepsNamesEditsAndTheUpload(t *testing.T) {
	teacher := newTeacher(t)
	teacher.export("First,1,A,\nSecond,2,A,\nThird,3,A,\nFourth,4,A,\n")
	teacher.grade(tree{"a_1_10_retry.go": right, "d_4_13_retry.go": wrong})
	edited := teacher.rows()[0]["feedback"]
	require.NoError(t, os.WriteFile(teacher.path(edited), []byte("my own words"), 0o666))
	untouched := teacher.rows()[1]
	before := teacher.read(untouched["feedback"]) + teacher.resultOf(untouched)

	teacher.book = nil
	summary := teacher.grade(tree{"b_LATE_2_11_hw.zip": tree{"retry.go": right}.zip(t)})
	assert.Contains(t, summary, "1 graded, 0 already done, 2 kept from earlier runs, 1 missing")
	assert.Contains(t, summary, "is from an earlier run")
	want := []string{"First passed false", "Fourth failed false", "Second passed true", "Third missing "}
	assert.Equal(t, want, teacher.columns("student", "status", "late"))
	assert.Equal(t, "my own words", teacher.read(edited))
	assert.Equal(t, before, teacher.read(untouched["feedback"])+teacher.resultOf(untouched))
	assert.FileExists(t, teacher.path(feedbackZip))

	oldPage := teacher.rows()[2]["feedback"]
	teacher.grade(tree{"renamed_2_12_answer.go": right})
	want[2] = "Second passed false"
	assert.Equal(t, want, teacher.columns("student", "status", "late"))
	assert.NoFileExists(t, teacher.path(oldPage))
}

func TestTheUploadHasTheWholePage(t *testing.T) {
	teacher := newTeacher(t)
	teacher.exportAll("Identifier,Full name,Status,Grade,Maximum Grade,Can be changed,Last modified\n" +
		"Participant 1,A,Submitted,,18,Yes,-\n")
	teacher.grade(tree{"A_1_assignsubmission_file/retry.go": wrong})
	archive, err := zip.OpenReader(teacher.path(feedbackZip))
	require.NoError(t, err)
	defer archive.Close()
	page, err := fs.ReadFile(archive, "A_1_assignsubmission_file_/feedback.html")
	require.NoError(t, err)
	assert.Contains(t, string(page), "func Do()")
	assert.Equal(t, teacher.read(teacher.rows()[0]["feedback"]), string(page))
}

func TestAFileOfTheTeachersStopsTheRunBeforeGrading(t *testing.T) {
	teacher := newTeacher(t)
	require.NoError(t, os.WriteFile(teacher.path(overviewFile), []byte("mine"), 0o666))
	teacher.refuses(tree{"a.go": right}, "index.html was not written by grade")
	assert.Zero(t, teacher.grader.built.Load())
	assert.Equal(t, "mine", teacher.read(overviewFile))
}

func TestABadDayErasesNoResult(t *testing.T) {
	teacher := newTeacher(t)
	teacher.grade(tree{"a.go": right, "b.go": right})
	require.NoError(t, os.RemoveAll(teacher.path(resultsDir)))
	teacher.grader.before = func(string) error { return errors.New("the disk is full") }
	teacher.refuses(tree{"a.go": right, "b.go": wrong}, "2 could not be graded")

	teacher.grader = newFakeGrader()
	teacher.refuses(tree{"c.go": right}, "1 could not be graded")
	assert.Equal(t, []string{"a passed", "b error", "c passed"}, teacher.columns("student", "status"))
}

func TestAnInterruptedGradingIsNotKept(t *testing.T) {
	teacher := newTeacher(t)
	ctx, interrupt := context.WithCancel(t.Context())
	teacher.grader.before = func(string) error {
		interrupt()
		return nil
	}
	_, err := teacher.try(ctx, tree{"a.go": right}.write(t))
	require.ErrorIs(t, err, context.Canceled)
	teacher.grade(tree{"a.go": right})
	assert.EqualValues(t, 2, teacher.grader.built.Load())
}

func TestRunsAtOnceTakeTurns(t *testing.T) {
	const runs = 4
	teacher := newTeacher(t)
	var all sync.WaitGroup
	for i := range runs {
		download := tree{fmt.Sprint("student", i, ".go"): right}.write(t)
		all.Go(func() {
			_, err := teacher.try(t.Context(), download)
			assert.NoError(t, err)
		})
	}
	all.Wait()
	require.Len(t, teacher.rows(), runs)
	for _, page := range teacher.columns("feedback") {
		assert.FileExists(t, teacher.path(page))
	}
}

func TestSameCode(t *testing.T) {
	const copied = "package retry\nfunc Do(n int) { n++ }\n"
	download := tree{
		"submission_metadata.yml": `{1: {":submitters": [{":name": partner}, {":name": other partner}]}}`,
		"1/retry.go":              right,
		"copy.go":                 copied,
		"disguise.go":             strings.ReplaceAll(copied, "n int) { n", "m int) { m") + "// mine",
		"empty/":                  "",
		"empty too/":              "",
		"published.go":            published + "// mine",
	}
	for round, want := range map[assignment.Round][]string{
		assignment.Write: {"same-1", "same-1", "", "", "", "", "reference"},
		assignment.Fix:   {"", "", "", "", "", "", "reference"},
	} {
		teacher := newTeacher(t)
		teacher.grader.round = round
		teacher.grade(download)
		assert.Equal(t, want, teacher.columns("same_as"), round)
	}
}

func TestLostFilesAreMadeAgainFromTheRest(t *testing.T) {
	for _, lost := range []string{recordsDir, resultsDir, feedbackDir, gradesFile} {
		teacher := newTeacher(t)
		teacher.grade(tree{"a_1_10_retry.go": wrong, "b_LATE_2_11_retry.go": right + "var b int"})
		before := teacher.rows()
		require.NoError(t, os.RemoveAll(teacher.path(lost)))
		teacher.grade(tree{"c_3_12_retry.go": broken})
		assert.Equal(t, before, teacher.rows()[:2], lost)
		assert.Contains(t, teacher.read(before[0]["feedback"]), "func Do()", lost)
	}
}

func TestTheFirstReleasesMarksNeedNoCSV(t *testing.T) {
	archive, err := zip.OpenReader("../../../cmd/grade/testdata/first-release-marks.zip")
	require.NoError(t, err)
	defer archive.Close()
	teacher := newTeacher(t)
	require.NoError(t, os.CopyFS(teacher.dir, archive))
	before := teacher.columns("student", "id", "score", "feedback")
	require.Len(t, before, 4)

	require.NoError(t, os.Remove(teacher.path(gradesFile)))
	teacher.grade(tree{"newcomer_LATE_104_5009_retry.go": right})
	assert.Subset(t, teacher.columns("student", "id", "score", "feedback"), before)
}
