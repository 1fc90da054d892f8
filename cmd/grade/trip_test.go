package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"go/parser"
	"go/token"
	"html"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/pack"
)

// What becomes of a made-up student. The trip is graded on the core stage, into a column of 20 points.
const (
	fullMarks = "20"
	oneSlip   = "18.4"
	noMarks   = "0"
	byHand    = "check by hand"
	absent    = "missing"
	premarked = "marked by the teacher"
)

// An enrolled student is made up. Their id is firstID plus their place in the class.
type enrolled struct {
	name  string
	files tree // typed stands for the site's text box
	want  string
}

const (
	firstID = 101
	typed   = "text.html"
)

func stubSource(t testing.TB) string {
	task, err := pack.Task(pack.Options{Assignment: assignment.Assignment{Round: assignment.Write}})
	require.NoError(t, err)
	return string(task["task/retry.go"])
}

func (tr tree) tgz(t testing.TB) string {
	var data bytes.Buffer
	stream := gzip.NewWriter(&data)
	archive := tar.NewWriter(stream)
	require.NoError(t, archive.AddFS(os.DirFS(tr.write(t))))
	require.NoError(t, archive.Close())
	require.NoError(t, stream.Close())
	return data.String()
}

// messyClass has the hand-ins that a site's names and uploads must cope with.
// Which file is the answer is for package submission to test.
func messyClass(t testing.TB, site string) []enrolled {
	answers := corpus.Right()
	next := 0
	right := func() string { // each is unlike all others
		next++
		return fmt.Sprintf("%s\nconst edition = %d\n", answers[next%len(answers)].Source, next)
	}
	wrong := corpus.Edit("- p.Attempts = 3\n+ p.Attempts = 4").Source
	stub := stubSource(t)
	shared := right()
	disguised := strings.ReplaceAll(regexp.MustCompile(`\berr\b`).ReplaceAllString(shared, "oops"), "\n", "\r\n")
	demo := strings.Replace(right(), "import (", "import (\n\"net/http\"", 1) + `func main() { http.Get("") }`
	page := "<h1>Retry</h1><p>" + strings.ReplaceAll(html.EscapeString(right()), "\n", "<br>") + "</p>"

	// Canvas takes feedback only as a file like the one that held the answer. For Moodle it is always a page.
	attachments := []enrolled{
		{"Shots Sample", tree{"retry.go": right(), "screenshots.zip": tree{"a.png": "\x89PNG"}.zip(t)}, fullMarks},
		{"Damaged Sample", tree{"retry.go": right(), "all.zip": "PK\x03\x04"}, fullMarks},
		{"Zip Sample", tree{"hw.zip": tree{"task/retry.go": stub, "retry.go": right()}.zip(t)}, fullMarks},
		{"Tarball Sample", tree{"hw.tar.gz": tree{"hw/retry.go": right()}.tgz(t)}, fullMarks},
		{"Tgz Sample", tree{"hw.tgz": tree{"retry.go": right()}.tgz(t), "essay.pdf": "%PDF-"}, fullMarks},
		{"Fenced Sample", tree{"retry.txt": "Here:\n```go\n" + right() + "```\n"}, fullMarks},
		{"Demo Sample", tree{"retry.go": demo, "retry-1.go": stub}, fullMarks},
	}
	class := []enrolled{
		{"Oldfile Sample", tree{"retry.go": right(), "retry_old.go": wrong}, fullMarks},
		{"Typed Sample", tree{typed: page}, fullMarks},
		{"Group_1", tree{"retry.go": right(), "2_notes.txt": "We did it together."}, fullMarks},
		{"見本 花子", tree{"retry.go": corpus.Reference()}, fullMarks},
		{"Twin García", tree{"retry.go": shared}, fullMarks},
		{"=Twin Sample", tree{"retry.go": disguised}, fullMarks},
		{"Slip Sample", tree{"retry.go": wrong}, oneSlip},
		{"Stub Sample", tree{"retry.go": stub}, noMarks},
		{"Stub Sample", tree{"retry.go": stub}, noMarks},
		{"Curly Sample", tree{"retry.go": strings.Replace(right(), `"context"`, "“context”", 1)}, byHand},
		{"Rar Sample", tree{"hw.rar": "Rar!\x1a\x07"}, byHand},
		{"Unclear Sample", tree{"retry.go": right(), "retry-1.go": right()}, byHand},
		{"Guess Sample", tree{"retry.go": wrong + "var draft int", "final.go": right()}, byHand},
		{"Premarked Sample", tree{"retry.go": right()}, premarked},
		{"Absent Sample", nil, absent},
	}
	if site == "canvas" {
		return append(attachments, class...)
	}
	return class
}

// A site makes a download and an export, and imports by its own rules.
type site struct {
	upload         func(name string, id, attachment int, file string) string
	header         string
	row            string // of name, id and mark
	importMarks    func(t *testing.T, export, sheet [][]string) map[string]string
	importFeedback func(t *testing.T, download tree, name string, content []byte) (id string)
}

var sites = map[string]site{
	"canvas": {
		upload: func(name string, id, attachment int, file string) string {
			name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
			if file == typed {
				return fmt.Sprintf("%s_%d_%s", name, id, file)
			}
			return fmt.Sprintf("%s_%d_%d_%s", name, id, attachment, file)
		},
		header: "Student,ID,SIS User ID,SIS Login ID,Section,Lab (6),Retry kata (7),Current Score\n" +
			",,,,,,Manual Posting,\n    Points Possible,,,,,5.00,20.00,(read only)\n",
		row:            "%s,%d,,,Monday,4.00,%s,80\n",
		importMarks:    canvasMarks,
		importFeedback: canvasFeedback,
	},
	"moodle": {
		upload: func(name string, id, _ int, file string) string {
			name = strings.ReplaceAll(name, "_", " ")
			if file == typed {
				return fmt.Sprintf("%s_%d_assignsubmission_onlinetext/onlinetext.html", name, id)
			}
			return fmt.Sprintf("%s_%d_assignsubmission_file/%s", name, id, file)
		},
		header: "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed," +
			"Last modified (submission),Last modified (grade),Feedback comments\n",
		row:            "Participant %[2]d,%[1]s,a@example.com,Submitted,%[3]s,20.00,Yes,-,-,<p>See me</p>\n",
		importMarks:    moodleMarks,
		importFeedback: moodleFeedback,
	},
}

func canvasMarks(t *testing.T, export, sheet [][]string) map[string]string {
	require.Equal(t, []string{"Student", "ID", "Section"}, sheet[0][:3])
	require.Equal(t, []string{"Retry kata (7)"}, sheet[0][3:], "any other column is another assignment, or a new one")
	marks := map[string]string{}
	for _, row := range sheet[1:] {
		require.NotEmpty(t, row[3], "a blank cell erases a mark")
		if strings.Contains(row[0], "Points Possible") {
			require.Equal(t, export[2][6], row[3])
		} else {
			marks[row[1]] = row[3]
		}
	}
	return marks
}

func moodleMarks(t *testing.T, export, sheet [][]string) map[string]string {
	require.Equal(t, export[0], sheet[0])
	cell := func(row []string, column string) string { return row[slices.Index(sheet[0], column)] }
	marks := map[string]string{}
	for _, row := range sheet[1:] {
		mark, err := strconv.ParseFloat(cell(row, "Grade"), 64)
		require.NoError(t, err)
		require.LessOrEqual(t, mark, 20.0, "a mark above the maximum is skipped")
		require.Equal(t, "-", cell(row, "Last modified (grade)"))
		require.Equal(t, "<p>See me</p>", cell(row, "Feedback comments"), "an empty comment erases the old one")
		marks[strings.TrimPrefix(cell(row, "Identifier"), "Participant ")] = cell(row, "Grade")
	}
	return marks
}

// canvasFeedback takes the first two numbers for a user and one of their attachments, whose name the student sees.
func canvasFeedback(t *testing.T, download tree, name string, content []byte) string {
	ids := slices.DeleteFunc(strings.Split(name, "_"), regexp.MustCompile(`\D|^$`).MatchString)
	require.GreaterOrEqual(t, len(ids), 2, name)
	original := ""
	for upload := range download {
		if strings.Contains(upload, "_"+ids[0]+"_"+ids[1]+"_") {
			original = upload
		}
	}
	var err error
	switch path.Ext(original) {
	case ".zip":
		_, err = zip.NewReader(bytes.NewReader(content), int64(len(content)))
	case ".gz", ".tgz":
		var stream *gzip.Reader
		stream, err = gzip.NewReader(bytes.NewReader(content))
		require.NoError(t, err, name)
		_, err = tar.NewReader(stream).Next()
	case ".go", ".txt":
		_, err = parser.ParseFile(token.NewFileSet(), name, content, 0)
		assert.Regexp(t, `(?s)func Do.*\n// \d+/50 `, string(content))
	default:
		t.Errorf("%s answers %q, which is not the student's code", name, original)
	}
	require.NoError(t, err, name)
	return ids[0]
}

func moodleFeedback(t *testing.T, _ tree, name string, content []byte) string {
	fields := strings.Split(path.Dir(name), "_")
	require.Equal(t, []string{"assignsubmission", "file", ""}, fields[2:], name)
	assert.Contains(t, string(content), "ID "+fields[1])
	return fields[1]
}

// course returns a site's download and export. One hand-in is from somebody who has left the course.
func (s site) course(t testing.TB, class []enrolled) (download tree, export string) {
	download = tree{s.upload("Gone Sample", 99, 5000, "retry.go"): stubSource(t)}
	export = s.header
	for i, student := range class {
		for file, text := range student.files {
			download[s.upload(student.name, firstID+i, 5000+len(download), file)] = text
		}
		mark := ""
		if student.want == premarked {
			mark = "17.00"
		}
		export += fmt.Sprintf(s.row, student.name, firstID+i, mark)
	}
	return download, export
}

func readCSV(t *testing.T, text string) [][]string {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	return records
}

// imported returns the marks that the site would take, and who would get feedback.
func (s site) imported(t *testing.T, download tree, export, out string) (marks map[string]string, feedback []string) {
	sheet := readFile(t, out, "upload", "gradebook.csv")
	assert.NotRegexp(t, `(?m)(^|,)=`, sheet, "a name must not run as a formula")
	archive, err := zip.OpenReader(filepath.Join(out, "upload", "feedback.zip"))
	require.NoError(t, err)
	defer archive.Close()
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
		feedback = append(feedback, s.importFeedback(t, download, file.Name, content))
	}
	return s.importMarks(t, readCSV(t, export), readCSV(t, sheet)), feedback
}

func TestFromDownloadToUpload(t *testing.T) {
	t.Parallel()
	for name, site := range sites {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			class := messyClass(t, name)
			download, export := site.course(t, class)
			dir := tree{"download.zip": download.zip(t), "export.csv": export}.write(t)
			out := filepath.Join(dir, "marks")
			args := []string{"class", "download.zip", "--out", "marks", "--stage", "core", "--gradebook", "export.csv"}
			if name == "canvas" {
				args = append(args, "--column", "Retry kata")
			}
			printed := succeed(t, command(dir, "grade", args...))
			rows := map[string]map[string]string{}
			for _, row := range gradebook(t, out) {
				rows[row["id"]] = row
			}
			require.Len(t, rows, len(class)+1)

			wantMarks := map[string]string{}
			var wantFeedback, sameAs []string
			for i, student := range class {
				id := strconv.Itoa(firstID + i)
				row := rows[id]
				assert.Equal(t, student.name, row["student"])
				assert.Equal(t, student.want == byHand, row["check_by_hand"] != "", student.name)
				assert.Equal(t, student.want == absent, row["status"] == "missing", student.name)
				assert.Equal(t, name == "canvas" && student.want != absent, row["late"] != "", student.name)
				if row["same_as"] != "" {
					sameAs = append(sameAs, student.name+": "+row["same_as"])
				}
				switch student.want {
				case byHand:
					assert.Regexp(t, `(?s)to check by hand:.*`+student.name, printed)
				case fullMarks, oneSlip, noMarks:
					wantMarks[id] = student.want
					if name == "moodle" || student.files[typed] == "" {
						wantFeedback = append(wantFeedback, id)
					}
				}
			}
			marks, feedback := site.imported(t, download, export, out)
			assert.Equal(t, wantMarks, marks)
			assert.ElementsMatch(t, wantFeedback, feedback)
			assert.Equal(t, "見本 花子: reference, Twin García: same-1, =Twin Sample: same-1", strings.Join(sameAs, ", "))
			assert.Regexp(t, `match nobody.*\(99\)`, printed)
			assert.Regexp(t, `Oldfile Sample \(\d+\): retry_old.go`, printed)
			assert.Regexp(t, `are kept.*\n  Premarked Sample \(\d+\): has 17.00; this run gives 20`, printed)
			assert.Regexp(t, `(?s)1\. .*gradebook.csv.*2\. .*feedback.zip`, printed)

			assert.Contains(t, succeed(t, command(dir, "grade", append(args, "--overwrite")...)), " 0 graded")
			marks, _ = site.imported(t, download, export, out)
			assert.Len(t, marks, len(wantMarks)+1)
		})
	}
}

func TestMoodleGroupsGoByNameNotNumber(t *testing.T) {
	t.Parallel()
	right := corpus.Reference() + "const edition = 1"
	export := "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n"
	for i, group := range []string{"Red", "Team_B", "Team_B", "Default group", "Blue", "Blue"} {
		export += fmt.Sprintf("Participant %d,Member %[1]d,Submitted,%s,,10,Yes,-\n", i+1, group)
	}
	rows, out := gradeClass(t, tree{
		"Team B_1_assignsubmission_file/retry.go":        right,
		"Default group_assignsubmission_file/retry.go":   right + "1",
		"Blue-Member 5_5_assignsubmission_file/retry.go": right + "2",
		"Blue-Member 6_6_assignsubmission_file/retry.go": right + "2",
		"export.csv": export,
	}, "--rules", "success", "--gradebook", "export.csv")
	assert.Equal(t, []string{"1 missing ", "2 passed ", "3 passed ", "4 passed ", "5 passed ", "6 passed "},
		columnsOf(rows, "id", "status", "same_as"))
	assert.Len(t, readCSV(t, readFile(t, out, "upload", "gradebook.csv")), 6)
}

func columnsOf(rows []map[string]string, columns ...string) (lines []string) {
	for _, row := range rows {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row[column])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}
