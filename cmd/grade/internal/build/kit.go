// Package build turns a submission into a program. Everything but the
// submission is compiled once into a kit. After that only the compiler and the
// linker run, so the go command's start-up and its cache are left out.
package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/retrykata"
	"example.com/retrykata/cmd/grade/internal/files"
	"example.com/retrykata/cmd/grade/internal/gomod"
)

const childPackage = gomod.Path + "/cmd/grade/internal/build/child"

//go:embed child/child.go
var childSource embed.FS

// A Kit is a toolchain and the packages that have been compiled with it.
type Kit struct {
	Toolchain

	goPath   string
	cache    string
	archives string    // holds <import path>.a
	module   files.Set // the child's source
	notices  io.Writer
	stocking sync.Mutex
}

// Open finds the toolchain. Anything slow is announced on notices.
func Open(ctx context.Context, notices io.Writer) (*Kit, error) {
	goPath, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New(installGo)
	}
	k := &Kit{goPath: goPath, module: gomod.Kata(), notices: notices}
	if k.cache, err = cacheDir(); err != nil {
		return nil, err
	}
	for _, dir := range []string{"grader/probe", "grader/scenario"} {
		source, _ := fs.Sub(retrykata.Source, dir)
		if err := k.module.AddSource(dir, source); err != nil {
			return nil, err
		}
	}
	if err := k.module.AddSource("cmd/grade/internal/build", childSource); err != nil {
		return nil, err
	}
	if err := k.findToolchain(ctx); err != nil {
		return nil, err
	}

	identity := slices.Concat([]string{k.Version, k.Experiment}, target(), k.flags())
	for _, name := range slices.Sorted(maps.Keys(k.module)) {
		identity = append(identity, name, string(k.module[name]))
	}
	k.archives = filepath.Join(k.cache, "kit-"+digest(identity...))
	return k, nil
}

func cacheDir() (string, error) {
	if dir := os.Getenv("GRADE_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	user, _ := os.UserCacheDir()
	if dir := cmp.Or(user, os.Getenv("GOCACHE")); filepath.IsAbs(dir) { // a CI job may have no home
		return filepath.Join(dir, "retrykata"), nil
	}
	return "", errors.New("there is no cache folder; set GRADE_CACHE to one that grade may use")
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:10])
}

// unwatched packages are compiled without the race detector's hooks. They hold
// nothing that a submission could share unsafely, and the probe lives in them.
var unwatched = []string{
	gomod.Path + "/...", "go.uber.org/goleak/...", "github.com/benbjohnson/clock",
	"context", "errors", "fmt", "math", "os", "path/...", "runtime/debug", "strconv", "syscall", "time", "unicode/...",
	"internal/poll", "internal/strconv", "internal/syscall/...", "internal/fmtsort", "internal/reflectlite",
}

func (k *Kit) flags() []string {
	// Debug data is a fifth of what the linker reads, and pointer checks guard only uses of unsafe.
	flags := []string{"-trimpath", "-tags=netgo,osusergo", "-gcflags=all=-dwarf=false -d=checkptr=0"}
	if k.Race {
		for _, pattern := range unwatched {
			flags = append(flags, "-gcflags="+pattern+"=-dwarf=false -d=checkptr=0,ssa/intrinsics/off -race=false")
		}
		flags = append(flags, "-race")
	}
	return flags
}

func (k *Kit) archive(imported string) string { return filepath.Join(k.archives, imported+".a") }

func (k *Kit) has(imported string) bool {
	_, err := os.Stat(k.archive(imported))
	return err == nil || imported == "unsafe"
}

// stock compiles whichever of the packages the kit lacks.
func (k *Kit) stock(ctx context.Context, imports []string) error {
	imports = append(slices.Clone(imports), childPackage)
	if k.Race {
		imports = append(imports, "runtime/race") // the linker adds it
	}
	if !slices.ContainsFunc(imports, func(imported string) bool { return !k.has(imported) }) {
		return nil
	}
	k.stocking.Lock()
	defer k.stocking.Unlock()
	if imports = slices.DeleteFunc(imports, k.has); len(imports) == 0 {
		return nil
	}
	if k.has(childPackage) {
		fmt.Fprintf(k.notices, "grade: compiling %s, once\n", strings.Join(imports, ", "))
	} else {
		fmt.Fprintln(k.notices, "grade: first run: compiling the probe and the standard library, once (about 15s)")
		imports = append(imports, "math/rand/v2", "log") // before anyone waits for them in the middle of an edit
	}
	return k.inModule(func(dir string) error {
		args := slices.Concat([]string{"list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, k.flags(), []string{"--"}, imports)
		out, err := k.goCommand(ctx, dir, args...)
		if err != nil {
			return err
		}
		// Each package comes after those it imports. So one that is present is
		// complete, even if this run is killed or another runs beside it.
		for line := range strings.Lines(string(out)) {
			if imported, built, _ := strings.Cut(strings.TrimSpace(line), " "); !k.has(imported) {
				data, err := os.ReadFile(built)
				if err == nil {
					err = files.Replace(k.archive(imported), data)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// inModule runs f in a temporary copy of the child's module.
func (k *Kit) inModule(f func(dir string) error) error {
	dir, err := os.MkdirTemp("", "grade-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := k.module.Write(dir); err != nil {
		return err
	}
	return f(dir)
}
