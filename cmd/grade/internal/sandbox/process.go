// Package sandbox starts, confines and measures the processes that handle a
// stranger's code.
package sandbox

import (
	"os/exec"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// MemoryLimit is the resident memory, in bytes, at which a process is stopped.
const MemoryLimit = 448 << 20

// Poll is how often a process should be measured.
const Poll = 15 * time.Millisecond

// A Process is a running command.
type Process struct {
	Exited <-chan struct{} // closed once it is gone and any piped output has been read

	cmd  *exec.Cmd
	last Usage
}

// Usage is what a process has used. CPU time, unlike wall time, does not grow when the machine is busy.
type Usage struct {
	CPU    time.Duration
	Memory uint64
}

// Start starts a trusted command.
func Start(cmd *exec.Cmd) (*Process, error) { return start(cmd, (*exec.Cmd).Start) }

// StartConfined starts a command under whatever Available reports.
func StartConfined(cmd *exec.Cmd) (*Process, error) { return start(cmd, startConfined) }

func start(cmd *exec.Cmd, launch func(*exec.Cmd) error) (*Process, error) {
	ownGroup(cmd)
	if err := launch(cmd); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // callers read cmd.ProcessState
	}()
	return &Process{Exited: exited, cmd: cmd}, nil
}

// Usage measures the process. Memory is the most seen so far.
func (p *Process) Usage() Usage {
	select {
	case <-p.Exited:
		p.last.CPU = p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
		return p.last
	default:
	}
	// Either can fail as the process exits, and then the last figure stands.
	measured := process.Process{Pid: int32(p.cmd.Process.Pid)}
	if times, err := measured.Times(); err == nil {
		p.last.CPU = time.Duration((times.User + times.System) * float64(time.Second))
	}
	if memory, err := measured.MemoryInfo(); err == nil {
		p.last.Memory = max(p.last.Memory, memory.RSS)
	}
	return p.last
}

// Stop kills the process and its children, and waits until it is gone.
func (p *Process) Stop() {
	select {
	case <-p.Exited:
	default:
		killGroup(p.cmd)
		<-p.Exited
	}
}

// Confinement says what the kernel keeps a confined process from.
type Confinement struct{ Files, TCP, UDP bool }
