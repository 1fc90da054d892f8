//go:build unix

package assignment

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Opening this pipe would wait for ever. With a writer, it would use the answer up before it is graded.
func TestANamedPipeIsNotOpened(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, FileName), []byte(corePack), 0o666))
	pipe := filepath.Join(dir, "retry.go")
	require.NoError(t, unix.Mkfifo(pipe, 0o666))

	pack, err := Around(pipe)
	require.NoError(t, err)
	assert.NotNil(t, pack)
}
