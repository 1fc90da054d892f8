package main

import (
	"archive/zip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

// writeZip streams the members, since a child's peak memory starts from its parent's.
func writeZip(t *testing.T, name string, method uint16, members map[string]io.Reader) *os.File {
	file, err := os.Create(name)
	require.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	archive := zip.NewWriter(file)
	for path, content := range members {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: path, Method: method})
		require.NoError(t, err)
		_, err = io.Copy(member, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	_, err = file.Seek(0, io.SeekStart)
	require.NoError(t, err)
	return file
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestUnrulyArchivesTakeLittleMemory(t *testing.T) {
	skipUnlessSlow(t)
	const size = 50 << 20
	const each = 12 // of the two kinds
	scratch := t.TempDir()
	class := t.TempDir()
	withVideo := func(name string, video io.Reader) *os.File {
		answer, err := os.Open(filepath.Join(root(t), "solution", "retry.go"))
		require.NoError(t, err)
		defer answer.Close()
		members := map[string]io.Reader{"retry.go": answer, "video": io.LimitReader(video, size)}
		return writeZip(t, name, zip.Store, members)
	}
	heavy := withVideo(filepath.Join(scratch, "heavy.zip"), rand.NewChaCha8([32]byte{}))
	inner := withVideo(filepath.Join(scratch, "inner.zip"), zeros{})
	nested := writeZip(t, filepath.Join(scratch, "nested.zip"), zip.Deflate, map[string]io.Reader{"inner.zip": inner})
	for i := range each {
		require.NoError(t, os.Link(heavy.Name(), filepath.Join(class, fmt.Sprint("heavy", i, ".zip"))))
		require.NoError(t, os.Link(nested.Name(), filepath.Join(class, fmt.Sprint("nested", i, ".zip"))))
	}
	gradeSource(t, corpus.Reference(), "--rules", "success") // so that no first build is measured

	out := t.TempDir()
	cmd := command("", "grade", "class", class, "--out", out, "--rules", "success")
	cmd.Env = append(cmd.Env, "GOMAXPROCS=12")
	succeed(t, cmd)
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	t.Logf("the largest process took %d MB", peak)
	assert.Less(t, peak, int64(250))
	rows := gradebook(t, out)
	require.Len(t, rows, 2*each)
	for _, row := range rows {
		assert.Equal(t, "passed", row["status"])
	}
}
