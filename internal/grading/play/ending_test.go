package play

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/scenario"
)

func TestPostMortem(t *testing.T) {
	running := log{signs: 2}
	crashed := func(printed string) remains { return remains{log: running, exitCode: 2, head: printed, tail: printed} }
	stalled := log{signs: 2, cut: &scenario.Trace{Abort: scenario.Stalled}}

	for name, c := range map[string]struct {
		remains remains
		blame   blame
		detail  string
		fault   string
	}{
		"a panic":          {crashed("panic: boom\n"), certain, "could recover ended the process: boom", ""},
		"a stack overflow": {crashed("fatal error: stack overflow\n"), certain, "recursed", ""},
		"a bad unlock":     {crashed("fatal error: sync: unlock of unlocked mutex\n"), certain, "it crashed: sync", ""},
		"a stall":          {remains{log: stalled}, certain, "", ""},
		"a limit":          {remains{log: running, limit: spun, exitCode: -1}, ifHealthy, spun, ""},
		"no memory":        {crashed("fatal error: out of memory\n"), ifRepeated, "out of memory", ""},
		"no threads":       {crashed("fatal error: newosproc\n"), ifRepeated, "newosproc", ""},
		"half a frame":     {remains{log: log{signs: 2, garbled: true}}, ifRepeated, "garbled", ""},
		"exit 0":           {remains{log: running}, ifRepeated, "os.Exit(0)", ""},
		"taskkill or Exit": {remains{log: running, exitCode: 1}, ifRepeated, "log.Fatal", ""},
		"killed when huge": {remains{log: running, exitCode: -1, memory: memoryAlarm}, ifRepeated, outOfMemory, ""},
		"killed":           {remains{log: running, exitCode: -1}, ifRepeated, "", "something outside"},
		"never started":    {remains{exitCode: 66, tail: "FATAL: no"}, ifRepeated, "", "FATAL: no"},
		"gave up silently": {remains{exitCode: 128}, ifRepeated, "", syscall.Errno(28).Error()},
		"posing as that":   {remains{log: running, exitCode: 128}, ifRepeated, "os.Exit(128)", ""},
	} {
		t.Run(name, func(t *testing.T) {
			e := postMortem(c.remains)
			assert.Equal(t, c.blame, e.blame)
			assert.Contains(t, e.trace.Detail, c.detail)
			if c.fault == "" {
				assert.NoError(t, e.fault)
			} else {
				assert.ErrorContains(t, e.fault, c.fault)
			}
		})
	}
}

func TestBareExit(t *testing.T) {
	for _, c := range []struct {
		exitCode int
		printed  string
		want     bool
	}{
		{0, "", true},
		{1, "", true},
		{2, "SIGQUIT: quit\n", true},
		{2, "", false}, // a crash, after the submission has closed standard error
		{66, "ThreadSanitizer failed to allocate", false},
	} {
		e := postMortem(remains{log: log{signs: 2}, exitCode: c.exitCode, tail: c.printed})
		assert.Equal(t, c.want, e.bareExit, c)
	}
}
