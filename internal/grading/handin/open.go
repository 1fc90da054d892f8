package handin

import (
	"io"
	"io/fs"
)

// Open opens a file, or a folder or archive to list.
func (f *FS) Open(name string) (fs.File, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		children, err := f.list(found)
		if err != nil {
			return nil, err
		}
		return &openFolder{entry: found, rest: children}, nil
	}
	content, err := f.read(found)
	if err != nil {
		return nil, err
	}
	return openFile{content, found}, nil
}

func (f *FS) read(file *entry) (io.ReadCloser, error) {
	switch {
	case file.err != nil:
		return nil, file.err
	case file.section != nil:
		return io.NopCloser(io.NewSectionReader(file.section, 0, file.section.Size())), nil
	case file.stream != nil:
		return file.stream()
	}
	return f.openDisk(file)
}

type openFile struct {
	io.ReadCloser
	entry *entry
}

func (o openFile) Stat() (fs.FileInfo, error) { return o.entry, nil }

type openFolder struct {
	entry *entry
	rest  []*entry
}

func (o *openFolder) Stat() (fs.FileInfo, error) { return o.entry, nil }
func (o *openFolder) Close() error               { return nil }

func (o *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: o.entry.name, Err: fs.ErrInvalid}
}

func (o *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(o.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(o.rest) {
		n = len(o.rest)
	}
	entries := make([]fs.DirEntry, n)
	for i, child := range o.rest[:n] {
		entries[i] = fs.FileInfoToDirEntry(child)
	}
	o.rest = o.rest[n:]
	return entries, nil
}
