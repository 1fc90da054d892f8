package handin

import (
	"io/fs"
	"slices"
	"strings"
)

// A tree puts an archive's flat list of paths into folders.
type tree struct {
	root    *entry
	folders map[place]*entry
}

type place struct {
	parent *entry
	name   string
}

func newTree() *tree { return &tree{root: folderOf(), folders: map[place]*entry{}} }

// entrySize is about what a zip's list takes for one file.
const entrySize = 64

// size is the cost of the folders, which a list need not name: one long path can make thousands.
func (t *tree) size() int64 { return int64(len(t.folders)) * entrySize }

// add returns the entry of a file, which still needs its content, or else nil.
func (t *tree) add(path string, mode fs.FileMode) *entry {
	names := steps(path)
	if len(names) == 0 || slices.ContainsFunc(names, isClutter) {
		return nil
	}
	last := len(names) - 1
	// Windows tools end a folder's path with a backslash. If that is still in the name, it is half of a letter.
	endsAsFolder := strings.HasSuffix(path, `\`) && !strings.HasSuffix(names[last], `\`)
	isFolder := mode.IsDir() || endsAsFolder
	parent := t.root
	for i, raw := range names {
		name, garbled := decodeName(raw)
		if i == last && !isFolder {
			file := &entry{name: name, garbled: garbled}
			if !mode.IsRegular() {
				file.err = notAFile(name)
			}
			parent.children = append(parent.children, file)
			return file
		}
		here := place{parent, name}
		if t.folders[here] == nil {
			t.folders[here] = &entry{name: name, garbled: garbled, folder: true}
			parent.children = append(parent.children, t.folders[here])
		}
		parent = t.folders[here]
	}
	return nil
}
