// Package sandbox starts, confines and measures the processes that handle a
// stranger's code.
package sandbox

import (
	"os/exec"
	"time"
)

// MemoryLimit is the resident memory, in bytes, at which a process is stopped.
const MemoryLimit = 448 << 20

// Poll is how often a process should be measured.
const Poll = 15 * time.Millisecond

// A Process is a running command.
type Process struct {
	Exited <-chan struct{} // closed once it is gone and any piped output has been read

	// Filters are the seccomp programs, if any, that a jailed process must install on itself, in order.
	Filters [][]byte

	cmd  *exec.Cmd
	last Usage
}

// Usage is what a process has used. CPU time, unlike wall time, does not grow when the machine is busy.
type Usage struct {
	CPU    time.Duration
	Memory uint64
}

// Start starts a trusted command.
func Start(cmd *exec.Cmd) (*Process, error) {
	ownGroup(cmd)
	return launch(cmd)
}

func launch(cmd *exec.Cmd) (*Process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return follow(cmd), nil
}

// follow returns the Process for a command that has been started.
func follow(cmd *exec.Cmd) *Process {
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // callers read cmd.ProcessState
	}()
	return &Process{Exited: exited, cmd: cmd}
}

// Usage measures the process. Memory is the most seen so far.
func (p *Process) Usage() Usage {
	select {
	case <-p.Exited:
		p.last.CPU = p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
		return p.last
	default:
	}
	now := measure(p.cmd.Process.Pid)
	p.last.CPU = max(p.last.CPU, now.CPU)
	p.last.Memory = max(p.last.Memory, now.Memory)
	return p.last
}

// ChildrenUsage measures the children that the process has now. It is far slower than Usage.
func (p *Process) ChildrenUsage() (sum Usage) {
	for _, child := range children(p.cmd.Process.Pid) {
		usage := measure(child)
		sum.CPU += usage.CPU
		sum.Memory += usage.Memory
	}
	return sum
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
