// Package handin shows whatever was handed in as an [fs.FS], within fixed limits.
//
// An archive appears as a folder, and is unpacked only when that folder is read:
//
//	hw.zip/inner.tar.gz/task/retry.go
//
// Names are UTF-8 in one normal form, and what tools leave behind is hidden.
// No content is held in memory, and no name from an archive reaches the disk.
package handin

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Limits on one hand-in, each far above real use.
const (
	maxEntries  = 20_000    // files and folders
	maxDepth    = 24        // folders inside each other
	maxArchives = 100       // archives in all
	maxNesting  = 3         // archives inside each other
	maxIndex    = 8 << 20   // bytes that archives take to list their files
	maxUnpacked = 200 << 20 // bytes unpacked to temporary files
)

// A budget is what is left of the limits.
type budget struct {
	entries  int
	archives int
	index    int64
	unpacked int64
}

var (
	forHandIn   = budget{entries: maxEntries, archives: maxArchives, index: maxIndex, unpacked: maxUnpacked}
	forDownload = budget{entries: 1 << 20, archives: maxArchives, index: 4 * maxIndex, unpacked: 1 << 36}
)

// An Error says why a part of a hand-in cannot be read. Any other error is the machine's.
type Error struct{ Reason string }

func (e *Error) Error() string { return e.Reason }

func unreadable(format string, args ...any) *Error {
	return &Error{Reason: fmt.Sprintf(format, args...)}
}

// An FS is a hand-in, or a download of many. It is not safe for concurrent use.
type FS struct {
	root    *entry
	left    budget
	hidden  []fs.FileInfo      // files and folders on disk to leave out
	listed  map[*entry]listing // the folders and archives that have been read
	cleanUp []func() error
	touched []string // the paths on disk that have been read
}

type listing struct {
	children []*entry // sorted by name
	err      error
}

func newFS(root *entry, limits budget) *FS {
	return &FS{root: root, left: limits, listed: map[*entry]listing{}}
}

// Open shows a folder's content, or a folder that holds just the named file.
func Open(name string) (*FS, error) {
	top, err := onDisk(name)
	if err != nil {
		return nil, err
	}
	if !top.folder {
		top = folderOf(top)
	}
	return newFS(top, forHandIn), nil
}

// OpenDownload shows a folder that holds just the named file or folder, with
// room for a whole class. The files and folders in hide are left out.
func OpenDownload(name string, hide ...string) (*FS, error) {
	top, err := onDisk(name)
	if err != nil {
		return nil, err
	}
	download := newFS(folderOf(top), forDownload)
	for _, other := range hide {
		info, err := os.Stat(other)
		if err == nil {
			download.hidden = append(download.hidden, info)
		}
	}
	return download, nil
}

// ReadArchive shows a folder that holds just the archive that r gives.
func ReadArchive(r io.Reader) (*FS, error) {
	f := newFS(nil, forHandIn)
	content, err := f.spool(r)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	f.root = folderOf(&entry{name: "archive.zip", section: content})
	return f, nil
}

// A Part is a file or folder of a download.
type Part struct {
	Path string
	Name string // what to call a file; a folder gives its content
}

// Gather makes one hand-in, with limits of its own, from parts of a download. It lasts while f is open.
func (f *FS) Gather(parts []Part) (*FS, error) {
	gathered := newFS(folderOf(), forHandIn)
	for _, part := range parts {
		found, err := f.find(part.Path)
		if err != nil {
			return nil, err
		}
		own := *found
		own.within = own.disk // so that no link leads to a classmate's work
		own.depth = 0
		own.nesting = 0
		if own.link {
			own.err = notAFile(part.Name)
		}
		children := []*entry{&own}
		if own.folder {
			children, err = gathered.contentOf(&own)
		} else {
			own.name = part.Name
		}
		if err != nil {
			return nil, err
		}
		gathered.root.children = append(gathered.root.children, children...)
	}
	return gathered, nil
}

// Close removes the temporary files.
func (f *FS) Close() error {
	var errs []error
	for _, step := range f.cleanUp {
		errs = append(errs, step())
	}
	return errors.Join(errs...)
}

// Touched returns the files and folders on disk that have been read so far.
func (f *FS) Touched() []string { return slices.Compact(slices.Sorted(slices.Values(f.touched))) }

// Garbled reports whether a name was not stored as Unicode, so that its letters are probably wrong.
func (f *FS) Garbled(name string) bool {
	found, err := f.find(name)
	return err == nil && found.garbled
}

func (f *FS) find(name string) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	found := f.root
	if name == "." {
		return found, nil
	}
	for step := range strings.SplitSeq(name, "/") {
		children, err := f.list(found)
		if err != nil {
			return nil, err
		}
		i, ok := slices.BinarySearchFunc(children, step, func(e *entry, name string) int {
			return strings.Compare(e.name, name)
		})
		if !ok {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		found = children[i]
	}
	return found, nil
}

// list reads a folder once, and charges it to the budget.
func (f *FS) list(folder *entry) ([]*entry, error) {
	if known, ok := f.listed[folder]; ok {
		return known.children, known.err
	}
	children, err := f.contentOf(folder)
	if err == nil && len(children) > f.left.entries {
		err = tooManyEntries()
	}
	if err != nil {
		f.listed[folder] = listing{err: err}
		return nil, err
	}
	f.left.entries -= len(children)
	children = placed(children, folder)
	f.listed[folder] = listing{children: children}
	return children, nil
}

func (f *FS) contentOf(folder *entry) ([]*entry, error) {
	switch {
	case folder.depth > maxDepth:
		return nil, unreadable("folders are nested more than %d deep", maxDepth)
	case folder.isArchive():
		return f.unpack(folder)
	case folder.folder && folder.disk != "":
		return f.readDisk(folder)
	}
	return folder.children, nil
}

func tooManyEntries() *Error {
	return unreadable("there are more than %d files and folders", maxEntries)
}
