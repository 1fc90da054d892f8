package handin

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// onDisk returns the entry for a path that the user named.
func onDisk(name string) (*entry, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	top := &entry{disk: name, within: name, folder: info.IsDir(), size: info.Size()}
	top.name, top.garbled = decodeName(strings.Trim(filepath.Base(absolute), `/\`))
	if top.name == "" {
		top.name = "root"
	}
	if info.Mode().IsRegular() && !top.isArchive() && HoldsArchive(name) {
		top.name += ".zip" // only to make it a folder: its first bytes say how to unpack it
	}
	return top, nil
}

func (f *FS) openDisk(e *entry) (*os.File, error) {
	f.touched = append(f.touched, e.disk)
	return os.Open(e.disk)
}

func (f *FS) readDisk(folder *entry) ([]*entry, error) {
	dir, err := f.openDisk(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	found, err := dir.ReadDir(f.left.entries + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(found) > f.left.entries {
		return nil, tooManyEntries()
	}
	slices.SortFunc(found, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })

	var children []*entry
	for _, each := range found {
		if isClutter(each.Name()) {
			continue
		}
		info, err := each.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue // an editor's file, gone since the listing
		}
		if err != nil {
			return nil, err
		}
		hidden := slices.ContainsFunc(f.hidden, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
		if !hidden {
			children = append(children, childOnDisk(folder, info))
		}
	}
	return children, nil
}

func childOnDisk(folder *entry, info fs.FileInfo) *entry {
	child := &entry{
		disk:   filepath.Join(folder.disk, info.Name()),
		within: folder.within,
		folder: info.IsDir(),
		size:   info.Size(),
		link:   info.Mode()&fs.ModeSymlink != 0,
	}
	child.name, child.garbled = decodeName(info.Name())
	if child.link && !leadsToFileIn(child.disk, child.within) {
		child.err = notAFile(child.name)
	}
	if info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		child.err = notAFile(child.name)
	}
	return child
}

func leadsToFileIn(link, folder string) bool {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	defer root.Close()
	inside, err := filepath.Rel(folder, link)
	if err != nil {
		return false
	}
	info, err := root.Stat(inside)
	return err == nil && info.Mode().IsRegular()
}

func notAFile(name string) *Error {
	return unreadable("%s is a link or device, not a file inside the submission", name)
}

// spool copies r to a temporary file, which lasts until f is closed.
func (f *FS) spool(r io.Reader) (*io.SectionReader, error) {
	file, err := os.CreateTemp("", "grade-unpacked-")
	if err != nil {
		return nil, fmt.Errorf("an archive needs a temporary folder; check TMPDIR: %w", err)
	}
	f.cleanUp = append(f.cleanUp, file.Close)
	// Removed now, so that even a kill leaves nothing. Windows does not remove an open file.
	if err := os.Remove(file.Name()); err != nil {
		f.cleanUp = append(f.cleanUp, func() error { return os.Remove(file.Name()) })
	}
	size, err := io.Copy(file, io.LimitReader(r, f.left.unpacked+1))
	f.left.unpacked -= size
	if err != nil {
		return nil, err
	}
	if f.left.unpacked < 0 {
		return nil, tooLarge()
	}
	return io.NewSectionReader(file, 0, size), nil
}

func tooLarge() *Error { return unreadable("the archives unpack to more than %d MB", maxUnpacked>>20) }
