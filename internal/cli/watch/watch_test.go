package watch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/files"
)

func answer(edition string) []byte { return []byte("package retry\nfunc Do(Policy) {} // " + edition) }

// settled returns a watcher that has nothing more to notice.
func settled(t *testing.T, path string) *watcher {
	w := &watcher{path: path}
	require.True(t, w.look())
	require.False(t, w.look())
	require.False(t, w.look())
	return w
}

func TestASaveIsSeenWhereverTheLoaderLooks(t *testing.T) {
	for _, name := range []string{"retry.go", "retry.txt", "a/b/c/d/e/retry.go"} {
		dir := t.TempDir()
		file := filepath.Join(dir, name)
		require.NoError(t, files.Replace(file, answer("1")))
		folder := settled(t, dir)
		alone := settled(t, file)

		// As on a file system with coarse times: the same size, at the same time.
		before, err := os.Stat(file)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(file, answer("2"), 0o666))
		require.NoError(t, os.Chtimes(file, before.ModTime(), before.ModTime()))
		assert.True(t, folder.look(), name)
		assert.True(t, alone.look(), name)
	}
}

func TestAFolderThatIsReplacedIsFollowed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "task")
	require.NoError(t, files.Set{"retry.go": answer("1")}.Write(dir))
	w := settled(t, dir)

	require.NoError(t, os.RemoveAll(dir))
	w.look()
	assert.Empty(t, w.version, "there is nothing to grade meanwhile")
	for _, edition := range []string{"2", "3"} {
		require.NoError(t, files.Set{"new/retry.go": answer(edition)}.Write(dir))
		assert.True(t, w.look())
		assert.NotEmpty(t, w.version)
	}
}

func TestOtherFilesAreNoSave(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, files.Set{"retry.go": answer("1")}.Write(dir))
	w := settled(t, dir)
	require.NoError(t, files.Set{".retry.go.swp": nil, "watch.log": nil, "retry_test.go": nil}.Write(dir))
	assert.False(t, w.look())
}
