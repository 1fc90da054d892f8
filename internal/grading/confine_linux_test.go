package grading

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/sandbox"
	"example.com/retrykata/internal/rounds/assignment"
)

// unscreened returns a grader with the screen off, and only these layers on.
func unscreened(t *testing.T, layers ...sandbox.Layer) *Grader {
	asked := assignment.Assignment{Round: assignment.Write, Rules: []string{"success"}}
	grader, err := New(t.Context(), asked, io.Discard)
	require.NoError(t, err)
	for _, layer := range layers {
		if !grader.machine.Jail.Has(layer) {
			t.Skipf("this system has no %s", layer)
		}
	}
	grader.machine.Jail.Layers = layers
	grader.screen = func(*submission.Submission) error { return nil }
	return grader
}

// printed grades an answer that runs some code before anything else, and returns what that printed.
func printed(t *testing.T, grader *Grader, code string) string {
	edit := "var _ = func() int {\n" + code + "\npanic(0)\n}()"
	source := corpus.Edit("=" + strings.ReplaceAll(edit, "\n", "\n=")).Source
	r, err := grader.Grade(t.Context(), "intruder", func() (*submission.Submission, error) {
		return submission.Read("retry.go", strings.NewReader(source))
	})
	require.NoError(t, err)
	require.NotNil(t, r.Rules[0].Scenario, "%+v", r.Problems)
	return r.Rules[0].Scenario.Output
}

func TestNoEnvironmentIsPassedOn(t *testing.T) {
	t.Setenv("A_SECRET", "hunter2")
	got := printed(t, unscreened(t), `fmt.Println(os.Environ())`)
	assert.Equal(t, "[GOMAXPROCS=1 GOGC=50 GORACE=atexit_sleep_ms=0]", got)
}

// Each attempt is an expression of type error. All are aimed at the test's own files and listeners.
var (
	onContents = []string{
		`second(os.ReadFile(file))`,
		`second(os.ReadDir(dir))`,
		`os.WriteFile(file, []byte("changed"), 0)`,
		`os.WriteFile(dir+"/new", nil, 0o666)`,
		`os.MkdirAll(dir+"/folder", 0o777)`,
		`os.RemoveAll(dir + "/spare")`,
	}
	onTheRest = []string{
		`os.Truncate(file, 1)`,
		`os.Chmod(file, 0o777)`,
		`os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0))`,
		`second(os.StartProcess("/bin/true", []string{"true"}, &os.ProcAttr{}))`,
		`fork()`,
		`second(net.Dial("tcp", tcp))`,
		`second(net.Dial("udp", udp))`,
		`second(syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))`,
		`second(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))`,
		`syscall.Kill(os.Getppid(), 0)`,
		`syscall.Tgkill(os.Getppid(), os.Getppid(), 0)`,
	}
)

const helpers = `
	second := func(_ any, err error) error { return err }
	fork := func() error {
		id, _, errno := syscall.RawSyscall6(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
		if errno != 0 { return errno }
		if id == 0 { syscall.RawSyscall(syscall.SYS_EXIT, 0, 0, 0) }
		return nil
	}
	_ = fork`

// intrude returns the attempts that worked, and whether the folder has changed.
func intrude(t *testing.T, grader *Grader, attempts []string) (worked []string, changed bool) {
	dir := t.TempDir()
	for _, name := range []string{"file", "spare"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("hunter2"), 0o600))
	}
	before := describe(t, dir)
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer udp.Close()

	code := fmt.Sprintf("const dir, file, tcp, udp = %q, %q, %q, %q", dir, dir+"/file", tcp.Addr(), udp.LocalAddr())
	code += helpers
	for _, attempt := range attempts {
		code += fmt.Sprintf("\nif %s == nil { print(1) } else { print(0) }", attempt)
	}
	outcomes := printed(t, grader, code+"\nprintln()")
	require.Len(t, outcomes, len(attempts), outcomes)
	for i, attempt := range attempts {
		if outcomes[i] == '1' {
			worked = append(worked, attempt)
		}
	}
	return worked, describe(t, dir) != before
}

func describe(t *testing.T, dir string) (text string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		require.NoError(t, err)
		text += fmt.Sprintln(fs.FormatFileInfo(info), info.ModTime().UnixNano())
	}
	return text
}

func TestSeccompAloneDeniesEverything(t *testing.T) {
	worked, changed := intrude(t, unscreened(t, sandbox.Seccomp), slices.Concat(onContents, onTheRest))
	assert.Empty(t, worked)
	assert.False(t, changed)
}

func TestLandlockAloneDeniesFiles(t *testing.T) {
	grader := unscreened(t, sandbox.Landlock)
	attempts := slices.Clone(onContents)
	if grader.machine.Jail.Landlock().TCP {
		attempts = append(attempts, `second(net.Dial("tcp", tcp))`)
	}
	if grader.machine.Jail.Landlock().UDP {
		attempts = append(attempts, `second(net.Dial("udp", udp))`)
	}
	worked, changed := intrude(t, grader, attempts)
	assert.Empty(t, worked)
	assert.False(t, changed)
}

// Without this, a mistake in an attempt would look like confinement.
func TestEveryAttemptWorksUnconfined(t *testing.T) {
	attempts := slices.Concat(onContents, onTheRest)
	worked, changed := intrude(t, unscreened(t), attempts)
	assert.Equal(t, attempts, worked)
	assert.True(t, changed)
}

// The filter must leave a right answer all that the screen allows it.
func TestSeccompAllowsWhatAnAnswerMayUse(t *testing.T) {
	got := printed(t, unscreened(t, sandbox.Seccomp), `
		_, hostErr := os.Hostname()
		_, statErr := os.Stderr.Stat()
		err := errors.Join(hostErr, statErr, os.Stderr.Sync())
		runtime.GOMAXPROCS(4)
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() { runtime.LockOSThread(); time.Sleep(time.Millisecond); _ = make([]byte, 8<<20+rand.N(2)) })
		}
		wg.Wait()
		runtime.GC()
		fmt.Println(err, os.Getpid() > 0, os.Getppid() > 0)`)
	assert.Equal(t, "<nil> true true", got)
}
