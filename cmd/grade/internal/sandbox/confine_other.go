//go:build !linux

package sandbox

import "os/exec"

// Available reports no confinement: only Linux has Landlock.
func Available() Confinement { return Confinement{} }

func startConfined(cmd *exec.Cmd) error { return cmd.Start() }
