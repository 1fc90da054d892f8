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

	module   files.Set // the child's source
	notices  io.Writer
	archives *archives
}

// NewKit returns a kit, which compiles nothing until it must. Anything slow is announced on notices.
func NewKit(g toolchain.Go, mode Mode, dir cache.Dir, notices io.Writer) (*Kit, error) {
	module := gomod.Kata()
	maps.Copy(module, gomod.Source("grader/probe", "grader/scenario", childDir))
	k := &Kit{Go: g, Mode: mode, module: module, notices: notices}

	identity := slices.Concat([]string{g.Version}, toolchain.Target(), k.goFlags())
	if mode.Race {
		identity = append(identity, g.CC, g.CFlags, g.CPPFlags, g.LDFlags)
	}
	for _, name := range slices.Sorted(maps.Keys(module)) {
		identity = append(identity, name, string(module[name]))
	}
	k.Dir = dir.Kit(identity...)
	k.archives = openArchives(k.Dir, k.export)
	dir.Use(k.Dir)
	return k, nil
}

// goFlags are the go command's flags for all that the kit compiles.
func (k *Kit) goFlags() []string {
	flags := []string{"-trimpath", "-tags=netgo,osusergo"}
	if k.Race {
		flags = append(flags, "-race")
	}
	if !k.Plain {
		flags = append(flags, archiveFlags(k.Race)...)
	}
	return flags
}
