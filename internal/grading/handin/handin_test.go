package handin

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// zipOf takes names and contents in turn.
func zipOf(t *testing.T, members ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(members); i += 2 {
		file, err := archive.Create(members[i])
		require.NoError(t, err)
		_, err = file.Write([]byte(members[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.String()
}

func tarOf(t *testing.T, members ...string) string {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for i := 0; i < len(members); i += 2 {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: members[i], Size: int64(len(members[i+1]))}))
		_, err := archive.Write([]byte(members[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.String()
}

func gzipOf(t *testing.T, content string) string {
	var data bytes.Buffer
	stream := gzip.NewWriter(&data)
	_, err := stream.Write([]byte(content))
	require.NoError(t, err)
	require.NoError(t, stream.Close())
	return data.String()
}

func open(t *testing.T, name, content string) *FS {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
	files, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, files.Close()) })
	return files
}

// contents returns each file as name=content.
func contents(files fs.FS) ([]string, error) {
	var all []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		all = append(all, name+"="+string(data))
		return err
	})
	return all, err
}

func TestArchivesAppearAsFolders(t *testing.T) {
	tarred := tarOf(t, "./d/a.go", "A", "./d/._a.go", "fork", "b.go", "B")
	for name, test := range map[string]struct{ content, want string }{
		"plain.zip":    {zipOf(t, "d/", "", "d/a.go", "A"), "plain.zip/d/a.go=A"},
		"windows.zip":  {zipOf(t, `d\`, "", `d\a.go`, "A"), "windows.zip/d/a.go=A"},
		"upward.zip":   {zipOf(t, "../../a.go", "A", "/b.go", "B"), "upward.zip/a.go=A upward.zip/b.go=B"},
		"twice.zip":    {zipOf(t, "a.go", "1", "a.go", "2"), "twice.zip/a (2).go=2 twice.zip/a.go=1"},
		"clutter.zip":  {zipOf(t, "__MACOSX/a", "", ".git/x", "", "a.go~", "", "a.go", "A"), "clutter.zip/a.go=A"},
		"accents.zip":  {zipOf(t, "e\u0301.go", "A"), "accents.zip/é.go=A"},
		"unnamed":      {zipOf(t, "a.go", "A"), "unnamed.zip/a.go=A"},
		"a.tar":        {tarred, "a.tar/b.go=B a.tar/d/a.go=A"},
		"a.tar-1.gz":   {gzipOf(t, tarred), "a.tar-1.gz/b.go=B a.tar-1.gz/d/a.go=A"},
		"misnamed.zip": {gzipOf(t, tarred), "misnamed.zip/b.go=B misnamed.zip/d/a.go=A"},
		"nested.tgz": {
			gzipOf(t, tarOf(t, "b.zip", zipOf(t, "c.zip", zipOf(t, "a.go", "A")))), "nested.tgz/b.zip/c.zip/a.go=A",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := open(t, name, test.content)
			all, err := contents(files)
			require.NoError(t, err)
			assert.Equal(t, test.want, strings.Join(all, " "))
			first, _, _ := strings.Cut(test.want, "=")
			assert.NoError(t, fstest.TestFS(files, first))
		})
	}
}

func TestWhatCannotBeReadIsTheHandInsOwnError(t *testing.T) {
	nested := zipOf(t, "a.go", "A")
	for range maxNesting {
		nested = zipOf(t, "inner.zip", nested)
	}
	var archives, longPaths []string
	for i := range maxArchives {
		archives = append(archives, fmt.Sprint(i, ".zip"), zipOf(t))
	}
	for i := range 5 {
		longPaths = append(longPaths, fmt.Sprint(i, strings.Repeat("/d", 30_000)), "")
	}
	tarred := gzipOf(t, tarOf(t, "a.go", strings.Repeat("A", 5000)))
	for reason, content := range map[string]string{
		"the zip is damaged":         zipOf(t, "a.go", "A")[:40],
		"the tar archive is damaged": tarred[:len(tarred)-9],
		"holds no tar archive":       gzipOf(t, "package retry"),
		"is a RAR archive":           "Rar!\x1a\x07",
		"is a 7-Zip archive":         "7z\xbc\xaf\x27\x1c",
		"nested more than 3 deep":    nested,
		"nested more than 24 deep":   zipOf(t, strings.Repeat("d/", 30)+"a.go", "A"),
		"more than 100 archives":     zipOf(t, archives...),
		"lists too many files":       zipOf(t, longPaths...),
	} {
		_, err := contents(open(t, "hw.zip", content))
		var own *Error
		require.ErrorAs(t, err, &own, reason)
		assert.Contains(t, own.Reason, reason)
	}
}

func TestUnpackingIsBoundedAndTakesNoMemory(t *testing.T) {
	const size = 16 << 20
	bomb := gzipOf(t, tarOf(t, "zeros", strings.Repeat("\x00", size)))
	files := open(t, "hw.zip", zipOf(t, "a.tgz", bomb, "b.tgz", bomb))
	files.left.unpacked = size * 3 / 2

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, first := fs.ReadDir(files, "hw.zip/a.tgz")
	_, second := fs.ReadDir(files, "hw.zip/b.tgz")
	runtime.ReadMemStats(&after)
	assert.NoError(t, first)
	assert.ErrorContains(t, second, "unpack to more than")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(size/8))
}

func TestNamesInALocalCodePageStayApart(t *testing.T) {
	// In Shift JIS the second byte of 表 is a backslash.
	files := open(t, "class.zip", zipOf(t, "\x95\\\x88\xea/a.go", "1", "\x95\\\x93\xf1/a.go", "2", "é/a.go", "3"))
	students, err := fs.ReadDir(files, "class.zip")
	require.NoError(t, err)
	require.Len(t, students, 3)
	for _, student := range students {
		assert.Equal(t, student.Name() != "é", files.Garbled("class.zip/"+student.Name()))
	}
}

func TestAUnicodeNameBesideTheLocalOneIsUsed(t *testing.T) {
	file := &zip.File{FileHeader: zip.FileHeader{Name: "\x9f", Extra: []byte("UT\x01\x00x" + "up\x07\x00\x01crc!Я")}}
	assert.Equal(t, "Я", unicodeName(file))
}

func TestNoLinkLeadsToAClassmate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "class")
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"a/retry.go": {}, "b/own.txt": {}}))
	links := map[string]string{"b/theirs.go": "../a/retry.go", "b/own.go": "own.txt", "c.go": "a/retry.go"}
	for link, target := range links {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system cannot make links:", err)
		}
	}
	download, err := OpenDownload(dir)
	require.NoError(t, err)
	files, err := download.Gather([]Part{{Path: "class/b"}, {Path: "class/c.go", Name: "c.go"}})
	require.NoError(t, err)
	for name, readable := range map[string]bool{"own.go": true, "theirs.go": false, "c.go": false} {
		_, err := fs.ReadFile(files, name)
		assert.Equal(t, readable, err == nil, name)
	}
}
