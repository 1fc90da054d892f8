package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

// processesFrom lists the running programs that stand below dir.
func processesFrom(dir string) (running []string) {
	links, _ := filepath.Glob("/proc/*/exe")
	for _, link := range links {
		program, _ := os.Readlink(link)
		if strings.HasPrefix(program, dir) {
			running = append(running, link)
		}
	}
	return running
}

func TestInterruptLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	gradeSource(t, corpus.Reference(), "--rules", "success") // so that only grading writes to the folder
	scratch := t.TempDir()

	cmd := command("", "grade", "-")
	cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
	cmd.Stdin = strings.NewReader(corpus.Edit("= func init() { for { println() } }").Source)
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	require.NoError(t, cmd.Start())

	// The submission is running once it prints.
	require.Eventually(t, func() bool {
		outputs, _ := filepath.Glob(filepath.Join(scratch, "*", "output*"))
		return slices.ContainsFunc(outputs, func(name string) bool {
			info, err := os.Stat(name)
			return err == nil && info.Size() > 0
		})
	}, time.Hour, time.Millisecond)
	require.NotEmpty(t, processesFrom(scratch))
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.EqualError(t, cmd.Wait(), "exit status 2")

	assert.Equal(t, "grade: interrupted\n", stderr.String())
	assert.Empty(t, stdout.String())
	assert.Empty(t, processesFrom(scratch))
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}
