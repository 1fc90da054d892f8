//go:build unix

package sandbox

import (
	"os/exec"
	"syscall"
)

// ownGroup keeps Ctrl-C from reaching the command, where it would look like a crash.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
