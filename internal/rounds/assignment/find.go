package assignment

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/retrykata/internal/grading/handin"
)

// FileName is the pack's file, which stands beside its task folder.
const FileName = "retry-kata.json"

// A Pack is an assignment, and where it was found.
type Pack struct {
	Assignment
	File string
}

// Open reads the pack that is at a path, or that holds it.
func Open(name string) (*Pack, error) {
	pack, err := Around(name)
	if pack == nil && err == nil {
		return nil, fmt.Errorf("%s is not a pack: it has no %s; make one with grade start", name, FileName)
	}
	return pack, err
}

// Around returns the pack that an answer is in, or nil if there is none. The
// path may lead to something inside the pack, or to a folder or archive that holds it.
func Around(name string) (*Pack, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, nil //nolint:nilerr // whoever reads the answer reports that
	}
	container := info.IsDir() || info.Mode().IsRegular() && handin.HoldsArchive(name)
	if container {
		pack, err := inside(name)
		if pack != nil || err != nil {
			return pack, err
		}
	}
	if !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	// Only the task folder counts as inside, so that an answer kept beside a pack is not bound by it.
	if filepath.Base(dir) == "task" {
		dir = filepath.Dir(dir)
	} else if container {
		return nil, nil
	}
	pack, err := read(os.DirFS(dir), FileName, filepath.Join(dir, FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return pack, err
}

// inside looks at the top of a folder or archive, and then through folders that only wrap another.
func inside(name string) (*Pack, error) {
	files, err := handin.Open(name)
	if err != nil {
		return nil, nil //nolint:nilerr // as above
	}
	defer files.Close()
	for dir := "."; ; {
		entries, _ := fs.ReadDir(files, dir)
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == FileName }) {
			file := path.Join(dir, FileName)
			return read(files, file, filepath.Join(name, file))
		}
		if len(entries) != 1 || !entries[0].IsDir() {
			return nil, nil
		}
		dir = path.Join(dir, entries[0].Name())
	}
}

const maxSize = 1 << 20

func read(files fs.FS, name, shown string) (*Pack, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text := transform.NewReader(io.LimitReader(file, maxSize), unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}
	a, err := unmarshal(data)
	if err != nil {
		const advice = "restore it, or name the rules with --stage or --rules"
		return nil, fmt.Errorf("%s cannot be followed: %w\n%s", shown, err, advice)
	}
	return &Pack{a, shown}, nil
}
