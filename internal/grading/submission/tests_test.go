package submission

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindingASuite(t *testing.T) {
	const (
		one   = "package retry\nfunc TestOne(t *testing.T) { _ = Policy{} }\n"
		two   = "package retry\nfunc TestTwo(t *testing.T) { _ = Policy{} }\n"
		other = "package stack\nfunc TestPush(t *testing.T) {}\n"
	)
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
		fault string
	}{
		"retry.go plays no part": {
			files: map[string]string{"retry.go": "not Go", "a_test.go": one, "b_test.go": two},
			want:  []string{"a_test.go", "b_test.go"},
		},
		"other coursework": {
			files: map[string]string{"stack_test.go": other, "week2/a_test.go": one}, want: []string{"week2/a_test.go"},
		},
		"the model suite in a clone": {
			files: map[string]string{"solution/suite_test.go": two, "task/a_test.go": one},
			want:  []string{"task/a_test.go"},
		},
		"a name that lost its _test": {files: map[string]string{"tests.go": one}, want: []string{"tests.go"}},
		"copies and drafts": {
			files: map[string]string{"a_test.go": one, "b_test (1).go": one, "old_test.go": one + "// then"},
			want:  []string{"a_test.go"},
		},
		"files to ignore": {
			files: map[string]string{
				"a_test.go": one, "b_test.go": "//grade:ignore\n" + two, "c_test.go": "//go:build no\n\n" + two,
			},
			want: []string{"a_test.go"},
		},
		"two folders": {files: map[string]string{"a/a_test.go": one, "b/b_test.go": two}, fault: "it is unclear"},
		"no tests":    {files: map[string]string{"retry.go": "package retry"}, fault: "there are no tests"},
	} {
		t.Run(name, func(t *testing.T) {
			files := fstest.MapFS{}
			for path, text := range test.files {
				files[path] = &fstest.MapFile{Data: []byte(text)}
			}
			s, err := Tests.Find(files)
			if test.fault != "" {
				require.ErrorContains(t, err, test.fault)
				return
			}
			require.NoError(t, err)
			var names []string
			for _, file := range s.Files {
				names = append(names, file.Name)
			}
			assert.Equal(t, test.want, names)
		})
	}
}
