package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
)

var classSize = flag.Int("class", 6, "how many students the mixed class has")

// mixedClass has right, wrong, broken, spinning and empty hand-ins. A student's id is their place in it.
func mixedClass(t testing.TB, size int) []tree {
	right := corpus.Right()
	wrong := corpus.Wrong()
	class := make([]tree, size)
	for i := range class {
		source := wrong[i*7%len(wrong)].Source
		switch {
		case i%100 == 13:
			source = corpus.Edit("= func init() { for {} }").Source
		case i%20 == 2:
			source = "package retry\nfunc Do("
		case i%4 == 0:
			source = right[i/4%len(right)].Source
		}
		source += fmt.Sprintln("//", i)
		switch i % 20 {
		case 4:
			class[i] = tree{"my work.zip": tree{"src/решение.go": source}.zip(t)}
		case 5:
			class[i] = tree{"essay.pdf": "%PDF-"}
		default:
			class[i] = tree{"retry.go": source}
		}
	}
	return class
}

// gradebook returns the rows of grades.csv, by column name.
func gradebook(t testing.TB, out string) (rows []map[string]string) {
	text := readFile(t, out, "grades.csv")
	require.NotRegexp(t, `(?m)(^|,)"?[-+=@]`, text, "a cell would run as a formula")
	for _, cells := range overview.ParseCSV(text) {
		rows = append(rows, cells)
	}
	require.NotEmpty(t, rows, text)
	return rows
}

func gradeClass(t testing.TB, download tree, args ...string) (rows []map[string]string, out string) {
	out = t.TempDir()
	succeed(t, command(download.write(t), "grade", append([]string{"class", ".", "--out", out}, args...)...))
	return gradebook(t, out), out
}

// jsonOf returns the name of the result that goes with a row.
func jsonOf(row map[string]string) string {
	return strings.TrimSuffix(row["feedback"], "html") + "json"
}

func TestAClassKilledHalfWayResumesAndScoresAsGradeAlone(t *testing.T) {
	t.Parallel()
	download := tree{}
	var alone []string
	for id, handIn := range mixedClass(t, *classSize) {
		r := verdict(t, command(handIn.write(t), "grade"))
		alone = append(alone, fmt.Sprintf("%d %s %d %s", id, r.Status, r.Score, r.Submission.Hash))
		for name, text := range handIn {
			download[fmt.Sprintf("student_%d_%d_%s", id, 9000+id, name)] = text
		}
	}
	dir := tree{"class.zip": download.zip(t)}.write(t)
	args := []string{"class", "class.zip", "--out", "marks"}

	killed := command(dir, "grade", args...)
	killed.Env = append(killed.Env, "TMPDIR="+t.TempDir())
	require.NoError(t, killed.Start())
	require.Eventually(t, func() bool {
		pages, _ := filepath.Glob(filepath.Join(dir, "marks", "students", "*.html"))
		return len(pages) >= len(alone)/3
	}, time.Hour, time.Millisecond)
	require.NoError(t, killed.Process.Kill())
	require.Error(t, killed.Wait())

	assert.NotContains(t, succeed(t, command(dir, "grade", args...)), " 0 already done")
	var inClass []string
	for _, row := range gradebook(t, filepath.Join(dir, "marks")) {
		inClass = append(inClass, strings.Join([]string{row["id"], row["status"], row["score"], row["hash"]}, " "))
		assert.Contains(t, readFile(t, dir, "marks", row["feedback"]), "<h1>"+row["score"]+"/100")
	}
	assert.ElementsMatch(t, alone, inClass)
}

func TestASharedSourceGivesEachStudentTheirOwnResult(t *testing.T) {
	t.Parallel()
	const unfairSuite = "package retry\nimport \"testing\"\nfunc TestUnfair(t *testing.T) { t.Error(\"always\") }\n"
	slip := corpus.Edit("- p.Attempts = 3\n+ p.Attempts = 4").Source
	fixPack := filepath.Join(root(t), "cmd", "grade", "testdata", "stored-fix-pack")
	for name, test := range map[string]struct {
		source string
		suffix string
		args   []string
	}{
		"write":         {slip, ".go", []string{"--rules", "defaults"}},
		"compile error": {corpus.Reference() + "var a int\nvar a int\n", ".go", nil}, // whose message names a file
		"fix":           {corpus.SourceOf("success/value-dropped"), ".go", []string{"--pack", fixPack, "--hints"}},
		"test":          {unfairSuite, "_test.go", []string{"--round", "test", "--rules", "success"}},
	} {
		t.Run(name, func(t *testing.T) {
			ann := "annsfile" + test.suffix
			bo := "bosfile" + test.suffix
			rows, out := gradeClass(t, tree{"ann/" + ann: test.source, "bo/" + bo: test.source}, test.args...)
			graded, err := os.ReadDir(filepath.Join(out, ".grade-class", "results"))
			require.NoError(t, err)
			assert.Len(t, graded, 1)

			anns := readFile(t, out, jsonOf(rows[0]))
			bos := readFile(t, out, jsonOf(rows[1]))
			assert.Greater(t, strings.Count(bos, bo), 2, "more than the list of files and their sources")
			assert.Equal(t, bos, strings.NewReplacer(ann, bo, `"ann"`, `"bo"`).Replace(anns))

			alone := verdict(t, command(tree{bo: test.source}.write(t), "grade", test.args...))
			alone.Submission.Name = "bo"
			inClass := &result.Result{}
			require.NoError(t, json.Unmarshal([]byte(bos), inClass))
			assert.Equal(t, alone, inClass)
		})
	}
}
