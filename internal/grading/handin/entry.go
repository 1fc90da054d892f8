package handin

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// An entry is a file or folder. It is its own [fs.FileInfo].
type entry struct {
	name    string
	garbled bool // the name was not stored as Unicode
	folder  bool
	size    int64
	depth   int   // folders around it
	nesting int   // archives around it
	err     error // why it cannot be read

	// On disk.
	disk   string
	within string // the folder that links must not leave
	link   bool

	// In an archive.
	children []*entry
	section  *io.SectionReader             // its content, if that can be read in any order
	stream   func() (io.ReadCloser, error) // its content otherwise
}

func folderOf(children ...*entry) *entry {
	return &entry{name: ".", folder: true, children: children}
}

func (e *entry) isArchive() bool { return !e.folder && IsArchive(e.name) }

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return e.size }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.folder || e.isArchive() }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// placed returns sorted copies of a folder's children. A name that occurs again gains a number, so that none is lost.
func placed(children []*entry, folder *entry) []*entry {
	copies := make([]*entry, len(children))
	times := map[string]int{}
	for i, child := range children {
		own := *child
		own.depth = folder.depth + 1
		own.nesting = folder.nesting
		if folder.isArchive() {
			own.nesting++
		}
		for times[own.name] > 0 {
			times[child.name]++
			ext := path.Ext(child.name)
			own.name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(child.name, ext), times[child.name], ext)
		}
		times[own.name]++
		copies[i] = &own
	}
	slices.SortFunc(copies, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	return copies
}
