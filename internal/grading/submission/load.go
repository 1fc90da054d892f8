package submission

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/retrykata/internal/grading/handin"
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

// Load reads a file, folder or archive.
func (k Kind) Load(path string) (*Submission, error) {
	s, _, err := k.Trace(path)
	return s, err
}

// Trace is Load that also returns the files and folders on disk that the outcome depends on.
func (k Kind) Trace(path string) (s *Submission, read []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, []string{path}, err
	}
	archive := info.Mode().IsRegular() && handin.HoldsArchive(path)
	if !info.IsDir() && !archive {
		s, err = k.loadFile(path)
		return s, []string{path}, err
	}
	files, err := handin.Open(path)
	if err != nil {
		return nil, []string{path}, err
	}
	defer files.Close()
	s, err = k.Find(files)
	return s, files.Touched(), err
}

func (k Kind) loadFile(path string) (*Submission, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return k.Read(filepath.Base(path), file)
}

// Read reads a single file or archive. Its name does not have to end in .go.
func (k Kind) Read(name string, r io.Reader) (*Submission, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(handin.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if handin.Unpacks(name, head) {
		files, err := handin.ReadArchive(buffered)
		if err != nil {
			return nil, Blame(err)
		}
		defer files.Close()
		return k.Find(files)
	}
	var content io.Reader = buffered
	if len(head) < handin.HeadSize {
		content = bytes.NewReader(head) // a terminal would wait for a second Ctrl-D
	}
	data, err := readSource(name, content)
	if err != nil {
		return nil, err
	}
	return submissionOf([]*File{parse(name, data)})
}

// Find finds the answer among the files of a hand-in.
func (k Kind) Find(files fs.FS) (*Submission, error) {
	found, err := newSurvey(files)
	if err != nil {
		return nil, err
	}
	if k == Tests {
		return found.tests()
	}
	return found.answer()
}
