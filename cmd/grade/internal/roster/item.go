package roster

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/retrykata/cmd/grade/internal/submission"
)

// An item is a file or folder of the download, on disk or in a zip.
type item struct {
	name     string
	file     submission.Entry                   // if it is one
	children func() ([]item, error)             // nil for a file
	entries  func() ([]submission.Entry, error) // all the files in it
	info     fs.FileInfo                        // nil in a zip
}

func fileItem(entry submission.Entry) item {
	return item{name: entry.Path, file: entry, entries: func() ([]submission.Entry, error) { return []submission.Entry{entry}, nil }}
}

// diskItems does not follow a link that leads out of the download, or to a folder.
func diskItems(root *os.Root, dir string) (items []item, err error) {
	children, err := fs.ReadDir(root.FS(), dir)
	for _, child := range children {
		name := path.Join(dir, child.Name())
		info, _ := root.Lstat(name)
		switch {
		case submission.IsClutter(child.Name()):
		case child.IsDir():
			items = append(items, item{
				name: norm.NFC.String(child.Name()), info: info,
				children: func() ([]item, error) { return diskItems(root, name) },
				entries:  func() ([]submission.Entry, error) { return submission.Walk(root, name) },
			})
		default:
			items = append(items, fileItem(submission.OnDisk(root, name, child.Name(), info)))
		}
	}
	return items, err
}

func zipItems(entries []submission.Entry) (items []item) {
	folders := map[string][]submission.Entry{}
	for _, entry := range entries {
		if top, rest, nested := strings.Cut(entry.Path, "/"); nested {
			entry.Path = rest
			folders[top] = append(folders[top], entry)
		} else if top != "" {
			items = append(items, fileItem(entry))
		}
	}
	for name, inside := range folders {
		inside = slices.DeleteFunc(inside, func(e submission.Entry) bool { return e.Path == "" })
		items = append(items, item{
			name:     name,
			children: func() ([]item, error) { return zipItems(inside), nil },
			entries:  func() ([]submission.Entry, error) { return inside, nil },
		})
	}
	slices.SortStableFunc(items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	return items
}

// maxInMemory bounds a zip inside the download that holds the whole class, and Gradescope's metadata.
const maxInMemory = 64 << 20

func (it item) read() ([]byte, error) {
	data, err := it.file.ReadUpTo(maxInMemory)
	if len(data) > maxInMemory {
		return nil, fmt.Errorf("%s is larger than %d MB", it.name, maxInMemory>>20)
	}
	return data, err
}

// open lists a folder or zip. Anything else has nothing in it.
func (it item) open() ([]item, error) {
	if it.children != nil {
		return it.children()
	}
	if !submission.IsZip(it.name) {
		return nil, nil
	}
	data, err := it.read()
	if err != nil {
		return nil, fmt.Errorf("%w; give grade class that zip itself", err)
	}
	entries, err := submission.Unzip(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil //nolint:nilerr // a damaged zip is one student's, whose row says so
	}
	return zipItems(entries), nil
}
