package build

import (
	"go/version"
	"slices"

	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/machine/toolchain"
)

// This file holds what the fast build knows about Go's internals, none of which
// Go promises to keep. docs/architecture.md lists them.

// internalBubbles is what testing/synctest calls. Going straight to it keeps
// package testing out of the link. Only the go command forbids the import.
const internalBubbles = "internal/synctest"

// On os.Exit(0) the race detector sleeps for a second. A confined child cannot read the
// setting that says not to, so a hook ends the process first, with the same exit code.
const (
	exitHookImport = `; import _exithook "internal/runtime/exithook"`
	exitHook       = `var _ = func() bool { _exithook.Add(_exithook.Hook{F: _child.Exit}); return true }()`
)

// raceRuntime is in no package's imports: the linker adds it.
const raceRuntime = "runtime/race"

// unwatched packages are compiled without the race detector's hooks. They hold
// nothing that a submission could share unsafely, and the probe lives in them.
var unwatched = []string{
	gomod.Path + "/...", "go.uber.org/goleak/...", "github.com/benbjohnson/clock",
	"context", "errors", "fmt", "math", "os", "path/...", "reflect", "runtime/debug", "strconv", "syscall",
	"time", "unicode/...",
	"internal/poll", "internal/strconv", "internal/syscall/...", "internal/fmtsort", "internal/reflectlite",
}

// triedUnwatched are the releases of Go on which the corpus has been graded with those packages unwatched.
// On another, the mix might show the detector a race that is not there, so everything is watched.
var triedUnwatched = []string{"go1.26", "go1.27"}

// Unwatches reports whether the race detector is on, and is kept out of some packages.
func (k *Kit) Unwatches() bool {
	return k.Race && !k.Plain && slices.Contains(triedUnwatched, version.Lang(k.Version))
}

// target is toolchain.Target for all that the fast build compiles and links.
func (k *Kit) target() []string {
	if !k.Unwatches() {
		return toolchain.Target()
	}
	// From Go 1.27, unwatched code can allocate without telling the detector,
	// which then sees a race with whatever had that address before.
	return append(toolchain.Target(), "GOEXPERIMENT=nosizespecializedmalloc")
}

// archiveFlags are the go command's flags for the packages of a kit.
func (k *Kit) archiveFlags() []string {
	// Debug data is a fifth of what the linker reads, and pointer checks guard only uses of unsafe.
	const lean = "-dwarf=false -d=checkptr=0"
	flags := []string{"-gcflags=all=" + lean}
	if !k.Unwatches() {
		return flags
	}
	// The compiler never watches the runtime. Told so, it compiles that package on all cores.
	flags = append(flags, "-gcflags=runtime="+lean+" -race=false")

	// An atomic operation must stay a call, or the detector misses the order that it makes. That holds for
	// watched code too: the linker may keep these packages' copy of a generic, such as the inside of sync.Map.
	const unwatch = lean + ",ssa/intrinsics/off -race=false"
	for _, pattern := range unwatched {
		flags = append(flags, "-gcflags="+pattern+"="+unwatch)
	}
	return flags
}

// mainArchive is the compiled submission.
const mainArchive = "main.a"

// compileFlags are the compiler's flags for a submission in dir.
func (k *Kit) compileFlags(goos, dir string) []string {
	flags := []string{
		"-p", "main", "-lang", toolchain.Language, "-complete", "-nolocalimports", "-dwarf=false", "-l",
		"-I", k.Dir, "-trimpath", dir + "=>" + sourceDir, "-pack", "-o", mainArchive,
	}
	if goos == "darwin" {
		flags = append(flags, "-shared")
	}
	if k.Race {
		flags = append(flags, "-race")
	}
	return flags
}

// linkFlags are the linker's flags for a program.
func (k *Kit) linkFlags(goos, program string) []string {
	buildMode := "-buildmode=exe"
	if goos == "darwin" || goos == "windows" && !k.Race { // as go build does there
		buildMode = "-buildmode=pie"
	}
	flags := []string{"-s", "-w", buildMode, "-L", k.Dir, "-o", program}
	if k.Race {
		flags = append(flags, "-race", "-extld", k.CC)
	}
	return flags
}
