package sandbox

import (
	"os/exec"
	"slices"
)

// A Layer is one of the operating system's ways to confine a process.
type Layer string

const (
	Landlock      Layer = "landlock"
	Seccomp       Layer = "seccomp"
	Seatbelt      Layer = "sandbox-exec"
	LooseSeatbelt Layer = "sandbox-exec-loose"
	JobObject     Layer = "job-object"
	LowIntegrity  Layer = "low-integrity"
)

// A Jail is a way to confine a program. It promises nothing: only trying it
// shows whether a program runs in it, and what it keeps a program from.
type Jail struct {
	Layers    []Layer
	Libraries []string // the files that the program needs in order to start
}

// Has reports whether the jail uses a layer.
func (j Jail) Has(layer Layer) bool { return slices.Contains(j.Layers, layer) }

// Start starts a program in the jail. The confinement is complete only once
// Start has returned and the program has installed Process.Filters, so the
// program must wait for those before it runs anything untrusted.
func (j Jail) Start(cmd *exec.Cmd) (*Process, error) {
	ownGroup(cmd)
	return j.start(cmd)
}

// LandlockRules says what the jail's Landlock has rules for, on this kernel.
type LandlockRules struct{ Files, TCP, UDP bool }
