// Package build turns a submission into a program, in one of two ways.
//
// The fast way compiles everything but the submission once, into a kit. After
// that only the compiler and the linker run, so the go command's start-up and
// its cache are left out. It leans on Go's internals, and internals.go holds
// all of that. The plain way is go build, for a Go on which the fast way fails.
package build

import (
	"io"
	"maps"
	"slices"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/machine/cache"
	"example.com/retrykata/internal/machine/toolchain"
)

const (
	probePackage  = gomod.Path + "/grader/probe"
	childDir      = "internal/grading/build/child"
	childPackage  = gomod.Path + "/" + childDir
	bubblePackage = childPackage + "/bubble"

	// CanaryPackage is what a submission imports to become the canary.
	CanaryPackage = childPackage + "/canary"
)

// A Mode is a way to build.
type Mode struct {
	Race  bool // with the race detector
	Plain bool // with go build
}

// A Kit builds programs with one toolchain, in one mode.
type Kit struct {
	toolchain.Go
	Mode
	Dir string // in the cache; nothing in it was made from other source or settings

	module   files.Set // the source of all that a submission is linked with
	firstRun firstRun
	notices  io.Writer
	archives *archives
}

// A firstRun is what a kit does when it has nothing compiled yet.
type firstRun struct {
	notice   string
	packages []string // that many import: better now than in the middle of an edit
}

// NewKit returns a kit, which compiles nothing until it must. Anything slow is announced on notices.
func NewKit(g toolchain.Go, mode Mode, dir cache.Dir, notices io.Writer) *Kit {
	k := &Kit{Go: g, Mode: mode, module: gomod.Kata(), notices: notices}
	maps.Copy(k.module, gomod.Source("grader/probe", "grader/scenario", childDir))
	k.firstRun = firstRun{
		notice:   "first run: compiling the probe and the standard library, once (about 10s)",
		packages: []string{"math/rand/v2", "log"},
	}
	k.open(dir)
	return k
}

// open finds the kit's folder, which is named after all that goes into the kit.
func (k *Kit) open(dir cache.Dir) {
	identity := slices.Concat([]string{k.Version}, k.target(), k.goFlags())
	if k.Race {
		identity = append(identity, k.CC, k.CFlags, k.CPPFlags, k.LDFlags)
	}
	for _, name := range slices.Sorted(maps.Keys(k.module)) {
		identity = append(identity, name, string(k.module[name]))
	}
	k.Dir = dir.Kit(identity...)
	k.archives = openArchives(k.Dir, k.export)
	dir.Use(k.Dir)
}

// goFlags are the go command's flags for all that the kit compiles.
func (k *Kit) goFlags() []string {
	flags := []string{"-trimpath", "-tags=netgo,osusergo"}
	if k.Race {
		flags = append(flags, "-race")
	}
	if !k.Plain {
		flags = append(flags, k.archiveFlags()...)
	}
	return flags
}
