package class

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/rounds/assignment"
)

func TestASourceIsGradedOnceUnderAnyName(t *testing.T) {
	const suite = "package retry\nimport \"testing\"\nfunc TestDo(*testing.T) {} // fails defaults\n"
	for round, test := range map[assignment.Round]struct{ source, suffix string }{
		assignment.Write: {wrong, ".go"},
		assignment.Fix:   {wrong, ".go"},
		assignment.Test:  {suite, "_test.go"},
	} {
		t.Run(string(round), func(t *testing.T) {
			teacher := newTeacher(t)
			teacher.grader.round = round
			teacher.grade(tree{
				"ann_1_11_annfile" + test.suffix: test.source,
				"bo_2_12_bofile" + test.suffix:   strings.ReplaceAll(test.source, "\n", "\r\n"),
			})
			teacher.grade(tree{"cy_3_13_cyfile" + test.suffix: test.source})
			assert.EqualValues(t, 1, teacher.grader.built.Load())

			rows := teacher.rows()
			require.Len(t, rows, 3)
			assert.NotEqual(t, rows[0]["hash"], rows[1]["hash"], "it is of the bytes as they were handed in")
			for _, row := range rows {
				own := row["student"] + "file" + test.suffix
				assert.Contains(t, teacher.resultOf(row), "see also "+own+":1")
				both := teacher.resultOf(row) + teacher.read(row["feedback"])
				assert.NotRegexp(t, `(ann|bo|cy)file`, strings.ReplaceAll(both, row["student"]+"file", ""))
				assert.NotContains(t, both, standIn(0))
			}
		})
	}
}

func TestEachStudentIsToldOfTheirOwnFiles(t *testing.T) {
	teacher := newTeacher(t)
	teacher.grade(tree{
		"class.zip": tree{
			"a/retry.go":          wrong,
			"a/retry_old.go":      broken,
			"b/say \"hi\"\x1b.go": wrong,
			"c/first.go":          broken,
			"d/second.go":         broken,
		}.zip(t),
	})
	notes := teacher.columns("note")
	assert.Equal(t, []string{"passed over: retry_old.go", ""}, notes[:2])
	assert.Regexp(t, `^first.go:2: `, notes[2])
	assert.Regexp(t, `^second.go:2: `, notes[3])
	assert.Contains(t, teacher.resultOf(teacher.rows()[1]), `see also say \"hi\"\\x1b.go:1`)
}

// The first source is held until the last is reached, so a worker that waited for it would deadlock the bubble.
func TestNoWorkerWaitsForASourceThatIsBeingGraded(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		const copies = 8
		download := tree{"z.go": right}
		for i := range copies {
			download[fmt.Sprint("copy", i, ".go")] = wrong
		}
		teacher := newTeacher(t)
		reached := make(chan bool)
		teacher.grader.before = func(source string) error {
			if source == right {
				close(reached)
			}
			<-reached
			return nil
		}
		assert.Contains(t, teacher.grade(download), "9 graded")
		assert.EqualValues(t, 2, teacher.grader.built.Load())
	})
}

func TestAFaultOfTheGradersIsNotShared(t *testing.T) {
	teacher := newTeacher(t)
	teacher.grader.before = func(string) error {
		if teacher.grader.built.Load() == 1 {
			return errors.New("the disk is full")
		}
		return nil
	}
	download := tree{"a.go": right, "b.go": right}
	teacher.refuses(download, "1 could not be graded")
	assert.ElementsMatch(t, []string{"error", "passed"}, teacher.columns("status"))
	assert.Contains(t, teacher.grade(download), "1 graded, 1 already done")
}

func TestTheStoreMendsItselfAndKeepsOnlyWhatIsInUse(t *testing.T) {
	teacher := newTeacher(t)
	entries := func() []string {
		paths, err := filepath.Glob(teacher.path(resultsDir + "/*"))
		require.NoError(t, err)
		return paths
	}
	teacher.grade(tree{"a.go": wrong})
	require.NoError(t, os.Truncate(entries()[0], 10))
	assert.Contains(t, teacher.grade(tree{"a.go": wrong}), "1 graded")

	teacher.grade(tree{"b.go": right})
	assert.Len(t, entries(), 2)
	teacher.grade(tree{"a.go": right})
	assert.Len(t, entries(), 1)
}
