package submission

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// An Entry is a file in a hand-in, on disk or in a zip.
type Entry struct {
	Path string                        // with forward slashes
	Open func() (io.ReadCloser, error) // nil for a link that leads outside, or a device
}

func inMemory(name string, data []byte) Entry {
	return Entry{Path: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// ReadUpTo returns the entry's bytes, and one more than limit if it is too long.
func (e Entry) ReadUpTo(limit int) ([]byte, error) {
	if e.Open == nil {
		return nil, Refuse("%s is a link or device, not a file inside the submission", e.Path)
	}
	file, err := e.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)+1))
}

// IsClutter reports whether a name is something that tools leave behind.
func IsClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		slices.Contains([]string{"__MACOSX", "node_modules", "vendor", "Thumbs.db", "desktop.ini"}, name)
}

// Walk lists the files below dir, with paths relative to it. Links are followed
// only to files inside dir. The entries can be opened while root is open.
func Walk(root *os.Root, dir string) (entries []Entry, err error) {
	inside, err := root.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer inside.Close()
	seen := 0
	var walk func(folder string, depth int) error
	walk = func(folder string, depth int) error {
		if depth > maxDepth {
			return Refuse("folders are nested more than %d deep", maxDepth)
		}
		children, err := readDir(inside, folder, maxEntries-seen)
		if err != nil {
			return err
		}
		if seen += len(children); seen > maxEntries {
			return tooManyEntries()
		}
		for _, child := range children {
			switch name := path.Join(folder, child.Name()); {
			case IsClutter(child.Name()):
			case child.IsDir():
				if err := walk(name, depth+1); err != nil {
					return err
				}
			default:
				info, _ := inside.Stat(name) // fails for a link that leads out
				entries = append(entries, OnDisk(root, path.Join(dir, name), name, info))
			}
		}
		return nil
	}
	err = walk(".", 0)
	return entries, err
}

// OnDisk makes an entry, called name, of a file below root. info may be nil.
func OnDisk(root *os.Root, file, name string, info fs.FileInfo) Entry {
	entry := Entry{Path: norm.NFC.String(name)}
	if info != nil && info.Mode().IsRegular() {
		entry.Open = func() (io.ReadCloser, error) { return root.Open(file) }
	}
	return entry
}

func readDir(root *os.Root, name string, limit int) ([]fs.DirEntry, error) {
	dir, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	children, err := dir.ReadDir(limit + 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return children, err
}

func tooManyEntries() *Fault { return Refuse("there are more than %d files and folders", maxEntries) }
