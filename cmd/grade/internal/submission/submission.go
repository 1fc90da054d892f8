// Package submission finds the Go source in whatever was handed in.
package submission

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits, each far above real use.
const (
	maxSource  = 1 << 20  // bytes of Go in one folder
	maxFiles   = 200      // Go files in one folder
	maxEntries = 20_000   // files and folders in all
	maxDepth   = 24       // folders inside each other
	maxZip     = 64 << 20 // bytes of zips, all levels together
	maxNesting = 3        // zips inside each other
)

// A Submission is the files of one package, ready to be screened and built.
type Submission struct {
	Files []*File
	Hash  string // SHA-256 over the files' bytes as handed in, whatever their names
}

// A Problem is something wrong with a submission, at a place in it if there is one.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Source  string `json:"source,omitempty"` // the text of that line
	Message string `json:"message,omitempty"`
}

// A Fault is an error of the submission's own that keeps it from being run.
type Fault struct {
	Refused  bool // it is not allowed, as opposed to not compiling
	Problems []Problem
}

func (f *Fault) Error() string { return f.Problems[0].Message }

// Refuse returns a Fault for a hand-in that is not accepted.
func Refuse(format string, args ...any) *Fault {
	return &Fault{Refused: true, Problems: []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// Broken returns a Fault for source that cannot be built.
func Broken(format string, args ...any) *Fault {
	return &Fault{Problems: []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// Load reads a file, folder or zip.
func Load(path string) (*Submission, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return Read(filepath.Base(path), file)
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	entries, err := Walk(root, ".")
	if err != nil {
		return nil, err
	}
	return FromEntries(entries)
}

// Read reads a single file or zip. Its name does not have to end in .go.
func Read(name string, r io.Reader) (*Submission, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxZip+1))
	if err != nil {
		return nil, err
	}
	entry := inMemory(name, data)
	switch kind := kindOf(data); {
	case kind == zipKind && !slices.Contains([]string{".docx", ".odt", ".pages"}, filepath.Ext(name)):
		entry.Path += ".zip"
		return FromEntries([]Entry{entry})
	case kind != textKind:
		return nil, Refuse("%s is %s, not Go source; hand in retry.go itself", name, kind)
	}
	files, err := readFiles([]Entry{entry})
	if err != nil {
		return nil, err
	}
	return assemble(files)
}

// FromEntries finds the submission among the files of a hand-in.
func FromEntries(entries []Entry) (*Submission, error) {
	entries, err := expandZips(entries)
	if err != nil {
		return nil, err
	}
	files, err := locate(entries)
	if err != nil {
		return nil, err
	}
	return assemble(files)
}

func hashOf(files []*File) string {
	var sums []string
	for _, file := range files {
		sums = append(sums, string(file.sum[:]))
	}
	if len(sums) == 1 {
		return hex.EncodeToString(files[0].sum[:]) // what sha256sum prints
	}
	slices.Sort(sums)
	all := sha256.Sum256([]byte(strings.Join(sums, "")))
	return hex.EncodeToString(all[:])
}

// Declares reports whether the package has a top-level declaration of name.
func (s *Submission) Declares(name string) bool {
	_, found := s.Declaration(name)
	return found
}

// Declaration returns the place where name is declared.
func (s *Submission) Declaration(name string) (Problem, bool) {
	for _, file := range s.Files {
		if pos, ok := file.declared[name]; ok {
			return file.At(pos, ""), true
		}
	}
	return Problem{}, false
}
