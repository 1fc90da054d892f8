package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/machine/sandbox"
	"example.com/retrykata/internal/machine/scratch"
)

// A Module is a temporary copy of some source, for the go command to work in.
type Module struct {
	Dir     string
	scratch string
}

// NewModule writes the source to a scratch folder.
func NewModule(source files.Set) (*Module, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	// It goes one level down, because the go command ignores a module in its own temporary folder.
	m := &Module{Dir: filepath.Join(dir, "module"), scratch: dir}
	if err := source.Write(m.Dir); err != nil {
		m.Remove()
		return nil, err
	}
	return m, nil
}

// Remove removes the module, and any temporary files that the go command left.
func (m *Module) Remove() { _ = os.RemoveAll(m.scratch) }

// command keeps the user's proxy and caches, and none of their flags or workspace.
func (m *Module) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = m.Dir
	cmd.Env = slices.Concat(os.Environ(), Target(), scratch.Env(m.scratch))
	cmd.Env = append(cmd.Env, "GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on")
	return cmd
}

// Command returns a go command that works in the module, for a build with or without the race detector.
func (g Go) Command(m *Module, race bool, args ...string) *exec.Cmd {
	cgo := "0"
	if race && raceNeedsCgo {
		cgo = "1"
	}
	cmd := m.command(g.Program, args...)
	cmd.Env = append(cmd.Env, "GOROOT="+g.Root, "GOTOOLCHAIN=local", "CGO_ENABLED="+cgo,
		"CC="+g.CC, "CGO_CFLAGS="+g.CFlags, "CGO_CPPFLAGS="+g.CPPFlags, "CGO_LDFLAGS="+g.LDFlags)
	return cmd
}

// Target returns the settings that say what code to make, which are not the user's to change.
func Target() []string {
	// At level 3 the race detector needs nothing from libgcc, and looking there is a quarter of the link.
	level := "v1"
	if runtime.GOOS == "linux" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA {
		level = "v3"
	}
	return []string{
		"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOAMD64=" + level, "GOARM64=v8.0", "GOFIPS140=off",
		"GOEXPERIMENT=,", // an empty list; an empty value would mean whatever go env -w has set
	}
}

// A Failure is a tool that ran and did not succeed.
type Failure struct {
	Tool   string
	State  *os.ProcessState
	Output string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s failed (%s): %.2000s", f.Tool, f.State, f.Output)
}

// Output runs a trusted command to its end, and returns its standard output.
func Output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	process, err := sandbox.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer process.Stop()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-process.Exited:
	}
	if !cmd.ProcessState.Success() {
		printed := string(bytes.TrimSpace(stderr.Bytes()))
		return nil, &Failure{Tool: filepath.Base(cmd.Path), State: cmd.ProcessState, Output: printed}
	}
	return stdout.Bytes(), nil
}
