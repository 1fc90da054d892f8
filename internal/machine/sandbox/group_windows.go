package sandbox

import (
	"os/exec"
	"syscall"
)

// ownGroup keeps Ctrl-C from reaching the command, where it would look like a crash.
func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(cmd *exec.Cmd) { _ = cmd.Process.Kill() }
