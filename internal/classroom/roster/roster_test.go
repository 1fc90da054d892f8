package roster

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// whoIsIn returns each student as name/id and their uploads. A file is a name, or name=content.
func whoIsIn(t *testing.T, top string, known map[string]bool, names ...string) []string {
	download := fstest.MapFS{}
	for _, each := range names {
		name, content, _ := strings.Cut(each, "=")
		download[top+"/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	students, err := enrol(download, true, known)
	require.NoError(t, err)
	var found []string
	for _, student := range students {
		text := student.Name + "/" + student.ID
		for _, upload := range student.Uploads {
			text += " " + upload.Name
		}
		found = append(found, text)
	}
	return found
}

func TestLayouts(t *testing.T) {
	const entry = "submission_%d:\n  :submitters:\n  - :name: %s\n"
	documents := "---\n" + fmt.Sprintf(entry, 1, "A") + "...\n" + fmt.Sprintf(entry, 2, "B") +
		"...\r\n---\n" + fmt.Sprintf(entry, 3, "C")
	for name, test := range map[string]struct{ files, want []string }{
		"a Canvas group, alone": {
			[]string{"group_1_105_5005_retry.go", "group_1_105_5006_util.go"},
			[]string{"group_1/105 retry.go util.go"},
		},
		"numbers on either side of the ids": {
			[]string{
				"a_101_5001_retry.go", "b_102_5002_20270001_retry.go", "c_LATE_103_5003_1_2_retry.go",
				"team_200_105_5005_retry.go", "team_3_106_text.html",
			},
			[]string{
				"a/101 retry.go", "b/102 20270001_retry.go", "c/103 1_2_retry.go",
				"team_200/105 retry.go", "team_3/106 text.html",
			},
		},
		"only like Canvas": {
			[]string{"lab_3_2027_a.go", "lab_3_2027_b.go"},
			[]string{"lab_3_2027_a/ lab_3_2027_a.go", "lab_3_2027_b/ lab_3_2027_b.go"},
		},
		"Moodle's default group": {
			[]string{"Default group_assignsubmission_file_retry.go", "Default group_assignsubmission_file_util.go"},
			[]string{"Default group/ retry.go util.go"},
		},
		"several YAML documents": {
			[]string{gradescopeMetadata + "=" + documents, "submission_1/a", "submission_2/a", "submission_3/a"},
			[]string{"A/ submission_1", "B/ submission_2", "C/ submission_3"},
		},
		"a stray stub in the wrapping": {
			[]string{"hw.zip/a_1_10_retry.go", "hw.zip/retry.go"},
			[]string{"a/1 retry.go", "retry/ retry.go"},
		},
		"by hand": {
			[]string{"a.go.txt", "b.tar.gz/retry.go", "c.d/retry.go"},
			[]string{"a/ a.go.txt", "b/ b.tar.gz", "c.d/ c.d"},
		},
		"one student's pack": {[]string{"go.mod", "task/retry.go"}, []string{"top/ top"}},
	} {
		assert.ElementsMatch(t, test.want, whoIsIn(t, "top", nil, test.files...), name)
	}
}

func TestTheGradebookSettlesAnID(t *testing.T) {
	found := whoIsIn(t, "top", map[string]bool{"4711": true}, "group_300_4711_5005_retry.go")
	assert.Equal(t, []string{"group_300/4711 retry.go"}, found)
}

func TestOneStudentsMoodleFolderIsAClassOfOne(t *testing.T) {
	found := whoIsIn(t, "A_5_assignsubmission_file", nil, "answer.go", "util.go")
	assert.Equal(t, []string{"A/5 A_5_assignsubmission_file"}, found)
}

func TestMetadataThatCannotBeTrustedIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a: {}\na: {}\n":          `line 2: "a" is listed twice`,
		"- a\n":                   "cannot unmarshal",
		"a: {':submitters': 3}\n": "cannot unmarshal",
		"a: [":                    "yaml: ",
	} {
		_, err := parseMetadata([]byte(text))
		assert.ErrorContains(t, err, want)
	}
	for _, empty := range []string{"", "{}", "null"} {
		metadata, err := parseMetadata([]byte(empty))
		require.NoError(t, err)
		assert.Empty(t, metadata)
	}
}
