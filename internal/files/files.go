// Package files writes files and folders.
package files

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A Set is files' contents by slash-separated path.
type Set map[string][]byte

// AddSource adds the files below one of source's folders, leaving out tests.
func (s Set) AddSource(source fs.FS, dir string) error {
	return fs.WalkDir(source, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		s[name], err = fs.ReadFile(source, name)
		return err
	})
}

// Write writes the set below dir.
func (s Set) Write(dir string) error {
	for name, data := range s {
		if err := Replace(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	return nil
}

// DraftSuffix ends the name of a file that Replace has not finished.
const DraftSuffix = ".grade-draft"

// Replace makes a file appear whole or not at all, with any folders that it needs.
func Replace(name string, data []byte) error {
	dir := filepath.Dir(name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// Not os.CreateTemp, whose file only its owner could read.
	draft := filepath.Join(dir, fmt.Sprintf(".%016x%s", rand.Uint64(), DraftSuffix))
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return err
	}
	return os.Rename(draft, name)
}
