package build

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.com/retrykata/internal/machine/cache"
)

// archives are a kit's compiled packages: a file <import path>.a for each, and
// an index. The files are never taken on trust, only as the index describes them.
type archives struct {
	dir    string
	export exporter

	mu      sync.Mutex
	index   map[string]entry       // by import path; whatever an entry imports is in it too
	checked map[string]os.FileInfo // files as they were when last found to match the index
	buffer  [64 << 10]byte         // for checksums
}

// An entry is what the index knows of a package.
type entry struct {
	Sum     uint32
	Imports []string
}

// An exporter has the go command compile packages, with all that they import.
type exporter func(ctx context.Context, packages []string) ([]exported, error)

// exported is a package in the go command's own cache. The fields are named by go list.
type exported struct {
	ImportPath string
	Export     string // the file
	Imports    []string
}

func openArchives(dir string, export exporter) *archives {
	a := &archives{dir: dir, export: export, checked: map[string]os.FileInfo{}}
	a.index, _ = cache.Load[map[string]entry](a.indexFile())
	return a
}

func (a *archives) indexFile() string { return filepath.Join(a.dir, "index") }

func (a *archives) file(imported string) string { return filepath.Join(a.dir, imported+".a") }

// An announcer hears which packages are missing, and whether all are. It returns those to add.
type announcer func(missing []string, first bool) []string

// stock adds whichever of the packages the index lacks.
func (a *archives) stock(ctx context.Context, packages []string, announce announcer) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	missing := slices.DeleteFunc(slices.Clone(packages), func(imported string) bool {
		_, indexed := a.index[imported]
		return indexed
	})
	if len(missing) == 0 {
		return nil
	}
	return a.fetch(ctx, announce(missing, len(a.index) == 0))
}

// mend replaces the files of some packages.
func (a *archives) mend(ctx context.Context, damaged []string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.fetch(ctx, damaged)
}

// fetch copies packages from the go command's cache. If one of them is not what
// the index has, the toolchain has changed in a way that nothing gave away. Old
// and new cannot be linked together, so then every package is fetched again.
func (a *archives) fetch(ctx context.Context, packages []string) error {
	index := map[string]entry{}
	maps.Copy(index, a.index)
	err := a.fetchInto(ctx, index, packages)
	if errors.Is(err, errDiffers) {
		packages = slices.AppendSeq(slices.Clone(packages), maps.Keys(index))
		clear(index)
		clear(a.checked)
		err = a.fetchInto(ctx, index, packages)
	}
	if err != nil {
		return err
	}
	a.index = index
	a.save()
	return nil
}

// save writes the index. It keeps what another grade has added meanwhile, if the two agree on the rest.
func (a *archives) save() {
	theirs, _ := cache.Load[map[string]entry](a.indexFile())
	for imported, their := range theirs {
		our, indexed := a.index[imported]
		if indexed && our.Sum != their.Sum {
			theirs = nil
			break
		}
	}
	maps.Copy(a.index, theirs)
	_ = cache.Save(a.indexFile(), a.index) // it only saves time
}

var errDiffers = errors.New("a package differs from the kit's copy")

func (a *archives) fetchInto(ctx context.Context, index map[string]entry, packages []string) error {
	compiled, err := a.export(ctx, packages)
	if err != nil {
		return err
	}
	for _, p := range compiled {
		data, err := os.ReadFile(p.Export)
		if err != nil {
			return err
		}
		sum := crc32.ChecksumIEEE(data)
		known, indexed := index[p.ImportPath]
		if indexed && known.Sum != sum {
			return errDiffers
		}
		index[p.ImportPath] = entry{Sum: sum, Imports: p.Imports}
		if a.sound(p.ImportPath, sum) {
			continue
		}
		err = cache.Write(a.file(p.ImportPath), data)
		if err != nil && !a.sound(p.ImportPath, sum) { // on Windows, another grade's copy may be in the way
			return err
		}
	}
	return nil
}

// checkAround calls build, and returns the packages that were damaged before or during
// the call. If there are any, neither what was built nor the error means anything.
func (a *archives) checkAround(packages []string, build func() error) (damaged []string, err error) {
	before := make(chan []string)
	go func() { before <- a.damaged(packages) }() // on the core that the compiler leaves free
	err = build()
	if damaged := <-before; len(damaged) > 0 {
		return damaged, err
	}
	return a.damaged(packages), err
}

// damaged returns those among the packages, and all that they import, whose files do not match the index.
func (a *archives) damaged(packages []string) (found []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	seen := map[string]bool{}
	for queue := slices.Clone(packages); len(queue) > 0; queue = queue[1:] {
		imported := queue[0]
		known, indexed := a.index[imported]
		if seen[imported] || !indexed { // unsafe and C have no files
			continue
		}
		seen[imported] = true
		queue = append(queue, known.Imports...)
		if !a.sound(imported, known.Sum) {
			found = append(found, imported)
		}
	}
	return found
}

// sound reports whether a package's file has the sum. It reads a file once, and again only if it is touched.
func (a *archives) sound(imported string, sum uint32) bool {
	now, err := os.Stat(a.file(imported))
	if err != nil {
		return false
	}
	before, found := a.checked[imported]
	if found && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime()) {
		return true
	}
	actual, err := a.checksum(imported)
	if err != nil || actual != sum {
		return false
	}
	a.checked[imported] = now
	return true
}

func (a *archives) checksum(imported string) (uint32, error) {
	file, err := os.Open(a.file(imported))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.CopyBuffer(sum, struct{ io.Reader }{file}, a.buffer[:]) // a bare file would bring a buffer of its own
	return sum.Sum32(), err
}
