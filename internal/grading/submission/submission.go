// Package submission finds the answer in a hand-in, and parses it.
//
// It lists the files (survey.go), chooses among those that define Do
// (choose.go), and adds the files beside it that the answer needs (assemble.go).
// What holds no answer, or cannot be read, matters only if no answer is found.
package submission

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/handin"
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

// OtherSignature opens the message for a Do that compiles, but that the grader cannot call.
const OtherSignature = "Do has the wrong signature"

// Refuse returns a Fault for a hand-in that is not accepted.
func Refuse(format string, args ...any) *Fault {
	return &Fault{Refused: true, Problems: []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// Broken returns a Fault for source that cannot be built.
func Broken(format string, args ...any) *Fault {
	return &Fault{Problems: []Problem{{Message: fmt.Sprintf(format, args...)}}}
}

// Blame turns a hand-in's own error into a Fault. It leaves the machine's errors as they are.
func Blame(err error) error {
	if own, ok := errors.AsType[*handin.Error](err); ok {
		return Refuse("%s", own.Reason)
	}
	return err
}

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
		content = strings.NewReader(string(head)) // a terminal would wait for a second Ctrl-D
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
	chosen, err := found.choose()
	if err != nil {
		return nil, err
	}
	parts, err := found.assemble(chosen.name)
	if err != nil {
		return nil, err
	}
	s, err := submissionOf(parts)
	s.PassedOver = found.passedOver(parts)
	s.Doubt = chosen.doubt
	return s, err
}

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
