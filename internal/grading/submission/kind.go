package submission

import (
	"io"
	"io/fs"
)

// A Kind is what to look for in a hand-in.
type Kind int

const (
	Answer Kind = iota // Do and Wrap
	Tests              // a suite of tests for them
)

// Load is Answer.Load.
func Load(path string) (*Submission, error) { return Answer.Load(path) }

// Read is Answer.Read.
func Read(name string, r io.Reader) (*Submission, error) { return Answer.Read(name, r) }

// Find is Answer.Find.
func Find(files fs.FS) (*Submission, error) { return Answer.Find(files) }
