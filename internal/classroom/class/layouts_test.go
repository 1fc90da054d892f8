package class

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A pupil is made up for a test.
type pupil struct {
	name  string
	id    int
	files tree
}

// A layout adds a pupil's files to a download, and says under what name and id they are expected.
type layout func(download tree, p pupil) (name, id string)

var layouts = map[string]layout{
	"canvas":     likeCanvas,
	"moodle":     likeMoodle,
	"gradescope": likeGradescope,
	"clones":     likeClones,
	"by hand":    likeByHand,
}

func likeCanvas(download tree, p pupil) (name, id string) {
	name = strings.ToLower(strings.ReplaceAll(p.name, " ", ""))
	late := []string{"", "_LATE"}[p.id%2]
	download.add(fmt.Sprintf("%s%s_%d_%d_", name, late, p.id, 9000+p.id), p.files)
	return name, strconv.Itoa(p.id)
}

func likeMoodle(download tree, p pupil) (name, id string) {
	separator := []string{"/", "_/", "_"}[p.id%3]
	download.add(fmt.Sprintf("%s_%d_assignsubmission_file%s", p.name, p.id, separator), p.files)
	return p.name, strconv.Itoa(p.id)
}

func likeGradescope(download tree, p pupil) (name, id string) {
	const top = "assignment_1_export/"
	const entry = "%s:\n  :submitters:\n  - :name: %q\n    :sid: '%s'\n"
	id = fmt.Sprintf("%03d", p.id)
	folder := fmt.Sprint("submission_", 500+p.id)
	download.add(top+folder+"/", p.files)
	download[top+"submission_metadata.yml"] += fmt.Sprintf(entry, folder, p.name, id)
	return p.name, id
}

func likeClones(download tree, p pupil) (name, id string) {
	name = fmt.Sprint(p.name, " ", p.id)
	download.add(name+"/task/", p.files)
	if p.files["my work.zip"] == "" {
		download.add(name+"/", tree{"solution/retry.go": published, "grader/grader.go": "package grader"})
	}
	return name, ""
}

func likeByHand(download tree, p pupil) (name, id string) {
	name = fmt.Sprint(p.name, " ", p.id)
	if p.files["retry.go"] != "" && p.id%2 == 0 {
		download[name+".go"] = p.files["retry.go"]
	} else {
		download.add(name+"/", p.files)
	}
	return name, ""
}

func TestEveryLayoutGivesEachStudentTheirOwnMark(t *testing.T) {
	hash := func(source string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(source))) }
	zipped := tree{"src/решение.go": right + "//4"}.zip(t)
	class := []struct {
		name  string
		files tree
		want  string // status, score and hash
	}{
		{"Student A", tree{"retry.go": right}, "passed 9 " + hash(right)},
		{"Student A", tree{"retry.go": wrong}, "failed 5 " + hash(wrong)},
		{"学生 丙", tree{"retry.go": broken}, "build_failed 0 " + hash(broken)},
		{"=Студент (Г)", tree{"retry.go": wrong + "//3"}, "failed 5 " + hash(wrong+"//3")},
		{"O'Élève-E", tree{"my work.zip": zipped}, "passed 9 " + hash(right+"//4")},
		{"Student A", tree{"essay.pdf": "%PDF-"}, "refused 0 "},
		{"Student A", tree{"retry (1).go.txt": wrong + "//6"}, "failed 5 " + hash(wrong+"//6")},
	}
	for name, layOut := range layouts {
		t.Run(name, func(t *testing.T) {
			download := tree{}
			var want []string
			for i, student := range class {
				name, id := layOut(download, pupil{student.name, i, student.files})
				want = append(want, name+" "+id+" "+student.want)
			}
			for _, form := range []tree{download, {"download.zip": download.zip(t)}} {
				teacher := newTeacher(t)
				teacher.grade(form)
				assert.ElementsMatch(t, want, teacher.columns("student", "id", "status", "score", "hash"))
				assert.NotRegexp(t, `(?m)(^|,)"?=`, teacher.read(gradesFile))
				for _, row := range teacher.rows() {
					assert.Contains(t, teacher.read(row["feedback"]), "<h1>"+row["score"]+"/9")
					assert.Contains(t, teacher.resultOf(row), `"score": `+row["score"])
				}
			}
		})
	}
}

func TestNobodyIsDroppedOrMerged(t *testing.T) {
	const metadata = `
submission_1: {":submitters": [{":name": A, ":sid": 007}], ":created_at": "2027-01-02 09:00:00.000000000 Z"}
submission_2: {":submitters": [{":name": A, ":sid": 007}], ":created_at": "2027-01-01 09:00:00.000000000 Z"}
submission_3: {":submitters": [{":name": B}, {":name": C, ":sid": }]}
submission_4: {":submitters": [{":name": B}]}`
	for name, test := range map[string]struct {
		download tree
		want     []string // how each row starts
	}{
		"canvas": {
			tree{
				"a_1_9_first.zip":            tree{"retry.go": broken}.zip(t),
				"a_1_10_retry_old.go":        broken,
				"a_1_11_retry-1.go":          right,
				"LATE_anon_x7Yz_14_retry.go": right,
				"b_LATE_2_12_retry.go":       right,
				"b_LATE_2_13_notes.pdf":      "%PDF-",
				"c_3_text.html":              "<p>",
				"d_4_15_retry.go":            right,
				"d_4_16_retry-1.go":          right + "var draft int",
			},
			[]string{
				"a 1 passed false passed over: first.zip, retry_old.go",
				"anon x7Yz passed true ",
				"b 2 passed true ",
				"c 3 refused false there is no Go source, only text.html",
				"d 4 build_failed false it is unclear which file",
			},
		},
		"only like canvas": {
			tree{"lab_3_2027_a.go": right, "lab_3_2027_b.go": right},
			[]string{"lab_3_2027_a  passed", "lab_3_2027_b  passed"},
		},
		"moodle": {
			tree{
				"A_1_assignsubmission_file/retry.go":              right,
				"A_1_assignsubmission_onlinetext/onlinetext.html": "",
				"B_2_assignsubmission_file/":                      "",
			},
			[]string{"A 1 passed", "B 2 refused"},
		},
		"gradescope": {
			tree{
				"submission_metadata.yml": metadata,
				"submission_1/retry.go":   right,
				"submission_2/retry.go":   broken,
				"submission_3/retry.go":   right,
				"submission_5/retry.go":   right,
			},
			[]string{
				"A 007 passed  the newest of 2 uploads counts: submission_1",
				"B  passed",
				"B  refused",
				"C  passed",
				"submission_5  passed",
			},
		},
		"by hand": {
			tree{"a.go": right, "a.zip": tree{"retry.go": broken}.zip(t), "b;=1.pdf": "%PDF-", "c.zip": "PK"},
			[]string{"a  passed", "a  build_failed", "b;=1  refused", "c  refused  the zip is damaged"},
		},
		"class of one": {tree{"class/a/retry.go": right}, []string{"a  passed"}},
	} {
		t.Run(name, func(t *testing.T) {
			teacher := newTeacher(t)
			teacher.grade(test.download)
			rows := teacher.columns("student", "id", "status", "late", "note")
			require.Len(t, rows, len(test.want))
			for i, want := range test.want {
				assert.True(t, strings.HasPrefix(rows[i], want), "got %q, want %q", rows[i], want)
			}
		})
	}
}

func TestGarbledNamesGetAWord(t *testing.T) {
	shiftJIS := tree{"\x95\\\x88\xea/retry.go": right, "\x95\\\x93\xf1/retry.go": right}
	summary := newTeacher(t).grade(tree{"class.zip": shiftJIS.zip(t)})
	assert.Contains(t, summary, "2 in the class")
	assert.Contains(t, summary, "probably garbled")
}
