package sandbox

import (
	"fmt"
	"os/exec"

	"golang.org/x/sys/unix"
)

// Jails returns the jails to try for a trusted program and others linked like it, the strongest first.
func Jails(program string) []Jail {
	var jails []Jail
	hasLandlock := landlockVersion() > 0
	needed := libraries(program)
	if hasLandlock && hasSeccomp() {
		jails = append(jails, Jail{Layers: []Layer{Landlock, Seccomp}, Libraries: needed})
	}
	if hasSeccomp() {
		jails = append(jails, Jail{Layers: []Layer{Seccomp}})
	}
	if hasLandlock {
		jails = append(jails, Jail{Layers: []Layer{Landlock}, Libraries: needed})
	}
	if jails == nil {
		return []Jail{{}}
	}
	return jails
}

// System describes what the jails depend on. A cache can travel to another kernel, or into a container.
func System() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // it cannot fail on a good pointer
	return fmt.Sprint(unix.ByteSliceToString(name.Release[:]), landlockVersion(), hasSeccomp())
}

func (j Jail) start(cmd *exec.Cmd) (process *Process, err error) {
	if j.Has(Landlock) {
		process, err = launchInLandlock(cmd, append([]string{cmd.Path}, j.Libraries...))
	} else {
		process, err = launch(cmd)
	}
	if err != nil || !j.Has(Seccomp) {
		return process, err
	}
	process.Filters, err = seccompFilters(cmd.Process.Pid)
	if err != nil {
		process.Stop()
		return nil, err
	}
	return process, nil
}
