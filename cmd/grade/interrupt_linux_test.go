package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/corpus"
)

// processesFrom lists the running programs that stand below dir.
func processesFrom(dir string) (running []string) {
	links, _ := filepath.Glob("/proc/*/exe")
	for _, link := range links {
		if program, _ := os.Readlink(link); strings.HasPrefix(program, dir) {
			running = append(running, link)
		}
	}
	return running
}

func TestInterruptLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	gradeSource(t, corpus.Reference(t), "--rules", "success") // so that only grading writes to the folder
	scratch := t.TempDir()
	watcher, err := fsnotify.NewWatcher()
	require.NoError(t, err)
	defer watcher.Close()
	require.NoError(t, watcher.Add(scratch))

	cmd := command("", "grade", "-")
	cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
	cmd.Stdin = strings.NewReader(corpus.Edit(t, "= func init() { for { println() } }").Source)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())

	// The submission is running once it prints.
	for event := range watcher.Events {
		if filepath.Dir(event.Name) == scratch {
			_ = watcher.Add(event.Name) // it may be gone again
		} else if event.Has(fsnotify.Write) && strings.HasPrefix(filepath.Base(event.Name), "output") {
			break
		}
	}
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
