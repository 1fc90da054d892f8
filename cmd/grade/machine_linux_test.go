package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
)

// Each of these tests gives a right answer to a sick machine.

func TestMachineWithAFullDisk(t *testing.T) {
	w := newWorkshop(t)
	w.healthy()
	withRoom := func(kilobytes int) outcome {
		return w.fair(execute(t, w.withRoom(kilobytes, w.tmp, w.grade("retry.go"))))
	}
	const step = 8
	enough := step * sort.Search(4096, func(i int) bool { return withRoom(step*(i+1)).code == 0 })

	// Just short of enough, the program fits and its records do not.
	var tight int
	rooms := []int{4, 16, 64, 512, enough / 2}
	for short := 16; short <= 320; short += 16 {
		rooms = append(rooms, enough-short)
	}
	for _, room := range rooms {
		out := withRoom(room)
		if out.code == 2 {
			assert.Contains(t, out.stderr, "TMPDIR")
		}
		if strings.Contains(out.stderr, "could not write its records") {
			tight = room
		}
	}
	require.NotZero(t, tight, "no child ran out of room")
	w.healthy()

	class := []string{"class", "class", "--out", "marks"}
	assert.Equal(t, 2, execute(t, w.withRoom(tight, w.tmp, w.command(nil, class...))).code)
	assert.Contains(t, succeed(t, w.command(nil, class...)), "1 graded")
	assert.Equal(t, "100", gradebook(t, filepath.Join(w.dir, "marks"))[0]["score"])
}

func TestMachineWithNoRoomForAKit(t *testing.T) {
	w := newWorkshop(t)
	require.NoError(t, os.Mkdir(w.cache, 0o777))
	for _, room := range []int{4, 10_000, 24_000} {
		w.stops(w.withRoom(room, w.cache, w.grade("retry.go")), "GRADE_CACHE")
	}
	w.healthy()
}

func TestMachineWithADamagedKit(t *testing.T) {
	w := newWorkshop(t)
	w.healthy()
	damages := map[string]func(name string, data []byte) error{
		"emptied":   func(name string, _ []byte) error { return os.Truncate(name, 0) },
		"cut short": func(name string, data []byte) error { return os.Truncate(name, int64(len(data)/2)) },
		"missing":   func(name string, _ []byte) error { return os.Remove(name) },
		"a folder": func(name string, _ []byte) error {
			require.NoError(t, os.Remove(name))
			return os.Mkdir(name, 0o777)
		},
		"one bit, with its size and time kept": func(name string, data []byte) error {
			info, err := os.Stat(name)
			require.NoError(t, err)
			data[len(data)*2/3] ^= 1
			require.NoError(t, os.WriteFile(name, data, 0))
			return os.Chtimes(name, time.Time{}, info.ModTime())
		},
	}
	for _, pattern := range []string{
		"go-*", "kit-*/index", "kit-*/proof-*", "kit-*/fmt.a", "kit-*/time.a", "kit-*/sync.a",
		"kit-*/runtime/cgo.a", "kit-*/example.com/retrykata/grader/probe.a",
	} {
		for how, damage := range damages {
			t.Log(pattern, how)
			names, err := filepath.Glob(filepath.Join(w.cache, pattern))
			require.NoError(t, err)
			require.Len(t, names, 1)
			sound := readFile(t, names[0])
			require.NoError(t, damage(names[0], []byte(sound)))

			w.healthy()
			if filepath.Base(pattern) != "index" { // which need not name the same packages again
				assert.True(t, sound == readFile(t, names[0]), "it is mended")
			}
			assert.Empty(t, w.passes(w.grade("retry.go")).stderr)
		}
	}
}

func TestMachineWhoseCacheIsDeletedInMidRun(t *testing.T) {
	for _, tool := range []string{"compile", "link"} {
		t.Run(tool, func(t *testing.T) {
			w := newWorkshop(t)
			once := filepath.Join(w.dir, "once")
			always := filepath.Join(w.dir, "always")
			w.always = []string{alteredGo(t, tool, fmt.Sprintf(`
				case "$*" in *main.a*) if rm '%s' 2>/dev/null || [ -e '%s' ]; then rm -rf '%s'; fi; esac
				exec "$real" "$@"`, once, always, w.cache))}
			w.healthy()

			require.NoError(t, os.WriteFile(once, nil, 0o666))
			assert.Contains(t, w.passes(w.grade("retry.go")).stderr, "mending")
			w.healthy()
			require.NoError(t, os.WriteFile(always, nil, 0o666))
			w.stops(w.grade("retry.go"), "GRADE_CACHE")
			require.NoError(t, os.Remove(always))
			w.healthy()
		})
	}
}

func TestMachineWhoseGoSettingsChange(t *testing.T) {
	for name, change := range map[string]func(w *workshop, shim string) (env []string){
		"an experiment": func(*workshop, string) []string { return []string{"GOEXPERIMENT=jsonv2"} },
		"an experiment by go env -w": func(w *workshop, _ string) []string {
			return goEnvFile(w, "GOEXPERIMENT=jsonv2")
		},
		"a toolchain by go env -w": func(w *workshop, _ string) []string {
			return append(goEnvFile(w, "GOTOOLCHAIN=go1.99.0"), "GOTOOLCHAIN=", "GOPROXY=off")
		},
		"a shim that turns to another Go": func(_ *workshop, shim string) []string {
			return []string{"SHIM_CHOICE=" + filepath.Join(shim, "other")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			program := filepath.Join(goEnv(t, "GOROOT"), "bin", "go")
			shim := scripts(t, tree{
				"go":    `exec "${SHIM_CHOICE:-` + program + `}" "$@"`,
				"other": `GOEXPERIMENT=jsonv2 exec '` + program + `' "$@"`,
			})
			w.always = []string{"PATH=" + shim + ":" + os.Getenv("PATH")}
			w.healthy()
			w.fair(execute(t, w.grade("json.go", change(w, shim)...)))
			assert.NotContains(t, w.passes(w.grade("json.go")).stderr, "mending")
		})
	}
}

func goEnvFile(w *workshop, setting string) []string {
	env := "GOENV=" + filepath.Join(w.dir, "goenv")
	succeed(w, withEnv(command("", "go", "env", "-w", setting), env))
	return []string{env}
}

func TestMachineWithAnotherCCompiler(t *testing.T) {
	w := newWorkshop(t)
	w.healthy()
	wrapper := filepath.Join(scripts(t, tree{"c cache": `exec "$@"`}), "c cache")
	w.passes(w.grade("retry.go", "CC='"+wrapper+"' gcc"))
	kits, err := filepath.Glob(filepath.Join(w.cache, "kit-*"))
	require.NoError(t, err)
	assert.Len(t, kits, 2, "each compiler has a kit of its own")

	w.withoutADetector(w.grade("retry.go", "CC=gcc -nostdinc"))
	w.withoutADetector(w.grade("retry.go", "CC=no-such-compiler"))
	w.healthy()
}

func (w *workshop) withoutADetector(cmd *exec.Cmd) {
	w.Helper()
	out := execute(w, cmd)
	r := w.result(out)
	assert.Zero(w, out.code, out.stderr)
	assert.False(w, r.Checks.Race)
	assert.Equal(w, r.MaxScore, r.Score)
}

// On an arm64 kernel with 39 address bits, a race build links and then dies as it starts.
func TestMachineWhereARaceBuildDoesNotRun(t *testing.T) {
	w := newWorkshop(t)
	dying := filepath.Join(w.dir, "dying")
	compile := command("", "gcc", "-x", "c", "-o", dying, "-")
	compile.Stdin = strings.NewReader(`#include <stdio.h>
		int main(void) { fputs("FATAL: ThreadSanitizer: unsupported VMA range\n", stderr); return 66; }`)
	succeed(t, compile)
	w.always = []string{alteredGo(t, "link", `
		"$real" "$@" || exit
		case "$*" in *-race*main.a) ;; *) exit 0; esac
		while [ "$1" != -o ]; do shift; done
		if [ -e '`+dying+`' ]; then cp '`+dying+`' "$2"; fi`)}

	w.withoutADetector(w.grade("retry.go"))
	require.NoError(t, os.Remove(dying))
	w.healthy()
}

func TestMachineWithAnOddTemporaryFolder(t *testing.T) {
	w := newWorkshop(t)
	for range 2 { // with no kit, and with one
		w.stops(w.grade("retry.go", "TMPDIR="+filepath.Join(w.dir, "gone")), "set TMPDIR to a folder that exists")
		noexec := w.afterMount(w.grade("retry.go"), "-t tmpfs -o noexec tmpfs '"+w.tmp+"'")
		w.stops(noexec, "set TMPDIR to a folder from which programs may be run")
		w.passes(w.grade("retry.go", "TMPDIR=tmp"))
	}
	w.passes(w.grade("json.go", "TMPDIR=tmp"))
	left, err := os.ReadDir(w.tmp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestMachineWithAReadOnlyCache(t *testing.T) {
	w := newWorkshop(t)
	require.NoError(t, os.Mkdir(w.cache, 0o777))
	readOnly := func(answer string) *exec.Cmd {
		return w.afterMount(w.grade(answer), fmt.Sprintf("--bind -o ro '%s' '%[1]s'", w.cache))
	}
	w.stops(readOnly("retry.go"), "set GRADE_CACHE")
	w.healthy()
	w.passes(readOnly("retry.go"))
	w.stops(readOnly("json.go"), "set GRADE_CACHE")
	w.passes(w.grade("json.go"))
}

// Go answers some signals with a plain exit code. That is how any kill looks on Windows.
func TestMachineThatKillsAChild(t *testing.T) {
	w := newWorkshop(t)
	w.healthy()
	lingering := corpus.Edit(`= func init() { println("here"); time.Sleep(500 * time.Millisecond) }`).Source
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGABRT} {
		cmd := w.grade("-")
		cmd.Stdin = strings.NewReader(lingering)
		done := make(chan outcome, 1)
		go func() { done <- execute(t, cmd) }()

		var victim int
		for victim == 0 {
			require.Empty(t, done, "it ended before a child was seen")
			victim = childThatPrinted(w.tmp)
		}
		require.NoError(t, syscall.Kill(victim, signal))
		assert.Zero(t, w.fair(<-done).code, signal)
	}
}

// childThatPrinted returns the id of a program below dir that has printed something, or 0.
func childThatPrinted(dir string) int {
	for _, link := range processesFrom(dir) {
		process := filepath.Dir(link)
		output, err := os.Stat(filepath.Join(process, "fd", "2"))
		if err == nil && output.Size() > 0 {
			id, _ := strconv.Atoi(filepath.Base(process))
			return id
		}
	}
	return 0
}

// A virus scanner may end one answer's program every time, and leave the reference alone.
func TestMachineThatEndsOneProgram(t *testing.T) {
	w := newWorkshop(t)
	w.always = []string{alteredGo(t, "compile", `
		case "$*" in *main.a*) if grep -q encoding/json file0.go; then
			sed -i 's|import _ "encoding/json"|import "syscall"|' file0.go
			echo 'func init() { syscall.Exit(1) }' >>file0.go
		fi; esac
		exec "$real" "$@"`)}
	w.stops(w.grade("json.go"), "something outside the grader")
	w.healthy()
}

// A limit is no evidence against an answer on a machine where the reference reaches it too.
func TestMachineOnWhichEveryProgramSpins(t *testing.T) {
	w := newWorkshop(t)
	sick := filepath.Join(w.dir, "sick")
	w.always = []string{alteredGo(t, "compile", `
		case "$*" in *main.a*) if [ -e '`+sick+`' ]; then echo 'func init() { for {} }' >>file0.go; fi; esac
		exec "$real" "$@"`)}
	w.healthy()
	require.NoError(t, os.WriteFile(sick, nil, 0o666))
	w.stops(w.grade("retry.go"), "a right answer fails on this machine")
	require.NoError(t, os.Remove(sick))
	w.healthy()
}

// without makes the system calls look absent, as a container does, to all that this goroutine starts.
func without(t *testing.T, calls ...string) {
	runtime.LockOSThread() // and the thread ends with the test
	absent := seccomp.SyscallGroup{Action: seccomp.ActionErrno | seccomp.Action(syscall.ENOSYS), Names: calls}
	policy := seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{absent}}
	require.NoError(t, seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Policy: policy}))
}

func TestMachineWithLessAndLessToConfineWith(t *testing.T) {
	w := newWorkshop(t)
	w.healthy() // what the canary finds now must not be believed later
	protections := func() result.Protections { return w.result(w.passes(w.grade("retry.go"))).Protections }

	without(t, "landlock_create_ruleset")
	assert.Equal(t, result.Protections{
		Screen: true, Limits: true, Sandbox: []string{"seccomp"},
		ReadsDenied: true, WritesDenied: true, ProcessesDenied: true, NetworkDenied: true,
	}, protections())
	succeed(t, w.command(nil, "scorecard", "retry.go"))

	without(t, "seccomp")
	assert.Equal(t, result.Protections{Screen: true, Limits: true}, protections())
	w.stops(w.command(nil, "scorecard", "retry.go"), "could write a file and start a process")
	assert.Contains(t, succeed(t, w.command(nil, "scorecard", "retry.go", "--unconfined")), "50 of 50")
}
