package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

var classSize = flag.Int("class", 8, "how many students the mixed class has")

// A pupil is made up for a test. Their id is their place in the class.
type pupil struct {
	name  string
	files tree
}

// mixedClass has right, wrong, broken, spinning and empty hand-ins, under odd names, and two of one name.
func mixedClass(t testing.TB, size int) []pupil {
	right, wrong := corpus.Right(), corpus.Wrong()
	class := make([]pupil, size)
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
		class[i] = pupil{[]string{"Student A", "Student A", "学生 丙", "=Студент (Г)", "O'Élève-E"}[i%5], tree{"retry.go": source}}
		switch i % 20 {
		case 4:
			class[i].files = tree{"my work.zip": tree{"src/решение.go": source}.zip(t)}
		case 5:
			class[i].files = tree{"essay.pdf": "%PDF-"}
		case 6:
			class[i].files = tree{"retry (1).go.txt": source}
		}
	}
	return class
}

// layouts lay one pupil out, and say under what name and id they are expected.
var layouts = map[string]func(all tree, id int, p pupil) (name, wantID string){
	"canvas": func(all tree, id int, p pupil) (string, string) {
		name := strings.ToLower(strings.ReplaceAll(p.name, " ", ""))
		for file, text := range p.files {
			all[fmt.Sprintf("%s%s_%d_%d_%s", name, []string{"", "_LATE"}[id%2], id, 9000+id, file)] = text
		}
		return name, strconv.Itoa(id)
	},
	"moodle": func(all tree, id int, p pupil) (string, string) {
		for file, text := range p.files {
			all[fmt.Sprintf("%s_%d_assignsubmission_file%s%s", p.name, id, []string{"/", "_/", "_"}[id%3], file)] = text
		}
		return p.name, strconv.Itoa(id)
	},
	"gradescope": func(all tree, id int, p pupil) (string, string) {
		maps.Copy(all, p.files.under(fmt.Sprint("assignment_1_export/submission_", 500+id)))
		all["assignment_1_export/submission_metadata.yml"] += fmt.Sprintf("submission_%d:\n  :submitters:\n  - :name: %q\n    :sid: '%03d'\n", 500+id, p.name, id)
		return p.name, fmt.Sprintf("%03d", id)
	},
	"clones": func(all tree, id int, p pupil) (string, string) {
		name := fmt.Sprint(p.name, " ", id)
		maps.Copy(all, p.files.under(name+"/task"))
		if _, zipped := p.files["my work.zip"]; !zipped {
			maps.Copy(all, tree{"solution/retry.go": "package retry\nfunc Do() {}", "grader/grader.go": "package grader"}.under(name))
		}
		return name, ""
	},
	"by hand": func(all tree, id int, p pupil) (string, string) {
		name := fmt.Sprint(p.name, " ", id)
		if source, plain := p.files["retry.go"]; plain && id%2 == 0 {
			all[name+".go"] = source
		} else {
			maps.Copy(all, p.files.under(name))
		}
		return name, ""
	},
}

func layOut(layout string, class []pupil) tree {
	all := tree{}
	for id, p := range class {
		layouts[layout](all, id, p)
	}
	return all
}

// gradebook returns the rows of grades.csv, by column name.
func gradebook(t testing.TB, out string) (rows []map[string]string) {
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(readFile(t, out, "grades.csv"), "\uFEFF"))).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			require.NotRegexp(t, `^\s*[-+=@]`, cell)
			row[records[0][i]] = strings.TrimPrefix(cell, "'")
		}
		rows = append(rows, row)
	}
	return rows
}

func gradeClass(t testing.TB, download tree, args ...string) (rows []map[string]string, out string) {
	out = t.TempDir()
	succeed(t, command(download.write(t), "grade", append([]string{"class", ".", "--out", out}, args...)...))
	return gradebook(t, out), out
}

func TestEveryLayoutScoresAsGradeAlone(t *testing.T) {
	t.Parallel()
	class := mixedClass(t, *classSize)
	alone := make([]string, len(class))
	for id, p := range class {
		r := verdict(t, command(p.files.write(t), "grade"))
		alone[id] = fmt.Sprint(r.Status, " ", r.Score, " ", r.Submission.Hash)
	}
	for layout, place := range layouts {
		t.Run(layout, func(t *testing.T) {
			download, want, got := tree{}, map[string]string{}, map[string]string{}
			for id, p := range class {
				name, wantID := place(download, id, p)
				want[name+"/"+wantID] = alone[id]
			}
			if len(layout)%2 == 0 { // some as a folder, some as a zip
				download = tree{"download.zip": download.zip(t)}
			}
			rows, out := gradeClass(t, download)
			require.Len(t, rows, len(class))
			for _, row := range rows {
				got[row["student"]+"/"+row["id"]] = row["status"] + " " + row["score"] + " " + row["hash"]
				assert.Contains(t, readFile(t, out, row["feedback"]), "<h1>"+row["score"]+"/100")
				assert.Contains(t, readFile(t, out, strings.TrimSuffix(row["feedback"], "html")+"json"), `"score": `+row["score"])
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestNobodyIsDroppedOrMerged(t *testing.T) {
	t.Parallel()
	right, broken := corpus.Reference(), "package retry\nfunc Do("
	const metadata = `
submission_1: {":submitters": [{":name": A, ":sid": 007}], ":created_at": "2027-01-02 09:00:00.000000000 Z"}
submission_2: {":submitters": [{":name": A, ":sid": 007}], ":created_at": "2027-01-01 09:00:00.000000000 Z"}
submission_3: {":submitters": [{":name": B}, {":name": C, ":sid": }]}
submission_4: {":submitters": [{":name": B}]}`
	for name, test := range map[string]struct {
		download tree
		want     []string
	}{
		"canvas": {tree{
			"a_1_10_retry_old.go": broken, "a_1_9_first.zip": tree{"retry.go": broken}.zip(t), "a_1_11_retry-1.go": right,
			"b_LATE_2_12_retry.go": right, "b_LATE_2_13_notes.pdf": "%PDF-", "c_3_text.html": "<p>",
			"LATE_anon_x7Yz_14_retry.go": right, "d_4_15_retry.go": right, "d_4_16_retry-1.go": right + "var draft int",
		}, []string{
			"a 1 passed false passed over: first.zip, retry_old.go", "anon x7Yz passed true ", "b 2 passed true ",
			"c 3 refused false there is no Go source, only text.html", "d 4 build_failed false it is unclear which file",
		}},
		"only like canvas": {tree{"lab_3_2027_a.go": right, "lab_3_2027_b.go": right}, []string{"lab_3_2027_a  passed", "lab_3_2027_b  passed"}},
		"moodle": {tree{
			"A_1_assignsubmission_file/retry.go": right, "A_1_assignsubmission_onlinetext/onlinetext.html": "", "B_2_assignsubmission_file/": "",
		}, []string{"A 1 passed", "B 2 refused"}},
		"gradescope": {tree{
			"submission_metadata.yml": metadata, "submission_1/retry.go": right, "submission_2/retry.go": broken,
			"submission_3/retry.go": right, "submission_5/retry.go": right,
		}, []string{
			"A 007 passed  the newest of 2 uploads counts: submission_1", "B  passed", "B  refused", "C  passed",
			"submission_5  passed",
		}},
		"by hand": {
			tree{"a.go": right, "a.zip": tree{"retry.go": broken}.zip(t), "b;=1.pdf": "%PDF-", "c.zip": "PK"},
			[]string{"a  passed", "a  build_failed", "b;'=1  refused", "c  refused  the zip is damaged"},
		},
		"class of one": {tree{"class/a/retry.go": right}, []string{"a  passed"}},
	} {
		t.Run(name, func(t *testing.T) {
			rows, _ := gradeClass(t, test.download, "--rules", "success")
			require.Len(t, rows, len(test.want))
			for i, row := range rows {
				assert.Contains(t, strings.Join([]string{row["student"], row["id"], row["status"], row["late"], row["note"]}, " "), test.want[i])
			}
		})
	}
}

func TestKilledHalfWayItResumes(t *testing.T) {
	t.Parallel()
	class := mixedClass(t, *classSize)
	dir := layOut("canvas", class).under("class").write(t)
	succeed(t, command(dir, "grade", "class", "class", "--out", "whole"))

	cmd := command(dir, "grade", "class", "class", "--out", "resumed")
	cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool {
		pages, _ := filepath.Glob(filepath.Join(dir, "resumed", "students", "*.html"))
		return len(pages) >= len(class)/2
	}, time.Hour, time.Millisecond)
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())

	assert.NotContains(t, succeed(t, command(dir, "grade", "class", "class", "--out", "resumed")), " 0 already done")
	assert.Equal(t, readFile(t, dir, "whole", "grades.csv"), readFile(t, dir, "resumed", "grades.csv"))
}
