//go:build !linux && !darwin && !windows

package sandbox

import "os/exec"

// Jails returns one that confines nothing.
func Jails(string) []Jail { return []Jail{{}} }

// System describes what the jails depend on.
func System() string { return "" }

func (j Jail) start(cmd *exec.Cmd) (*Process, error) { return launch(cmd) }
