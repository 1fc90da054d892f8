package files

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// allIn returns every file below dir, tests aside.
func allIn(t *testing.T, dir string) Set {
	found := Set{}
	require.NoError(t, found.AddSource(os.DirFS(dir), "."))
	return found
}

func TestAddSourceTakesOneFolderWithoutItsTests(t *testing.T) {
	source := fstest.MapFS{
		"a/a.go":      {Data: []byte("A")},
		"a/a_test.go": {Data: []byte("test")},
		"a/b/page":    {Data: []byte("B")},
		"c/c.go":      {Data: []byte("C")},
	}
	set := Set{}
	require.NoError(t, set.AddSource(source, "a"))
	assert.Equal(t, Set{"a/a.go": []byte("A"), "a/b/page": []byte("B")}, set)
	assert.Error(t, set.AddSource(source, "missing"))
}

func TestWriteMakesFoldersAndReplacesFiles(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, Set{"a/b/file": []byte("the first"), "kept": []byte("kept")}.Write(dir))
	require.NoError(t, Set{"a/b/file": []byte("new")}.Write(dir))
	assert.Equal(t, Set{"a/b/file": []byte("new"), "kept": []byte("kept")}, allIn(t, dir))
}

func TestAFailedReplaceLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	before := Set{"folder/file": []byte("kept")}
	require.NoError(t, before.Write(dir))
	assert.Error(t, Replace(filepath.Join(dir, "folder"), []byte("a file cannot replace a folder")))
	assert.Equal(t, before, allIn(t, dir))
}
