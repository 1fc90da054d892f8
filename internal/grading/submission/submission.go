package submission

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Limits, each far above real use.
const (
	maxSource  = 1 << 20  // bytes of Go in one answer
	maxFiles   = 200      // Go files beside it
	maxNesting = 10_000   // brackets inside each other, and functions in a file
	maxSearch  = 32 << 20 // bytes read in the search for it
)

// A Submission is the files of one package, ready to be screened and built.
type Submission struct {
	Files      []*File   // the one that defines Do comes first
	Hash       string    // SHA-256 over the files' bytes as handed in, whatever their names
	PassedOver []Problem // what might have been taken for a part of the answer, and why it was not
	Doubt      string    // why the author may have meant something else to be graded, if so
}

// submissionOf returns a Submission even with a Fault, so that a report can say what was read.
func submissionOf(files []*File) (*Submission, error) {
	s := &Submission{Files: files, Hash: hashOf(files)}
	var problems []Problem
	for _, file := range files {
		problems = append(problems, file.errors...)
	}
	if len(problems) > 0 {
		return s, &Fault{Problems: problems}
	}
	return s, nil
}

func hashOf(files []*File) string {
	if len(files) == 1 {
		return hex.EncodeToString(files[0].sum[:]) // what sha256sum prints
	}
	var sums []string
	for _, file := range files {
		sums = append(sums, string(file.sum[:]))
	}
	slices.Sort(sums)
	all := sha256.Sum256([]byte(strings.Join(sums, "")))
	return hex.EncodeToString(all[:])
}

// IsStub reports whether Do is untouched.
func (s *Submission) IsStub() bool { return s.Files[0].isStub() }

// HasDo reports whether s has any Do, even the stub's or one too broken to parse.
func (s *Submission) HasDo() bool { return s.Files[0].hasDo() }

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
