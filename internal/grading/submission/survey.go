package submission

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/handin"
)

// A survey is what a hand-in holds, and what has been learnt about it so far.
type survey struct {
	files    fs.FS
	names    []string // of all files, the shallowest first
	archives []string
	obstacle *Fault // the first thing that could not be read and might have held an answer
	hasKata  bool   // a part of the kata's own checkout was left out
	unread   int    // what is left of maxSearch

	reasons map[string]string // why something is passed over, by name
	suspect []string          // what is passed over, but may be the work that was meant
}

func newSurvey(files fs.FS) (*survey, error) {
	s := &survey{files: withoutWrapping(files), unread: maxSearch, reasons: map[string]string{}}
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		folder := queue[0]
		children, err := fs.ReadDir(s.files, folder)
		if err != nil {
			err = s.noteIfFault(folder, Blame(err))
		}
		if err != nil {
			return nil, err
		}
		own := kataFolders(children)
		for _, child := range children {
			name := path.Join(folder, child.Name())
			switch {
			case !child.IsDir():
				s.names = append(s.names, name)
			case slices.Contains(own, child.Name()):
				s.hasKata = true
				if len(own) == 1 { // with no grader beside it, the folder may be the student's own
					s.suspect = append(s.suspect, name)
					s.reasons[name] = "a solution folder beside task is never graded"
				}
			default:
				queue = append(queue, name)
				if handin.IsArchive(name) {
					s.archives = append(s.archives, name)
				}
			}
		}
	}
	return s, nil
}

// withoutWrapping steps into an archive that is all there is, so that its name is not part of every path.
func withoutWrapping(files fs.FS) fs.FS {
	for {
		children, err := fs.ReadDir(files, ".")
		if err != nil || len(children) != 1 || !children[0].IsDir() || !handin.IsArchive(children[0].Name()) {
			return files
		}
		inside, err := fs.Sub(files, children[0].Name())
		if err != nil {
			return files
		}
		files = inside
	}
}

// kataFolders names those of a folder's children that are the kata's own, and hold its reference.
func kataFolders(children []fs.DirEntry) []string {
	has := func(name string) bool {
		return slices.ContainsFunc(children, func(c fs.DirEntry) bool { return c.IsDir() && c.Name() == name })
	}
	switch {
	case has("grader") && (has("solution") || has("task")):
		return []string{"solution", "grader", "cmd", "docs"}
	case has("task"):
		return []string{"solution"}
	}
	return nil
}

// note records why a file or folder cannot be read, so that the search can go on without it.
func (s *survey) note(name string, fault *Fault) {
	if s.obstacle == nil {
		s.obstacle = fault
	}
	s.reasons[name] = fault.Error()
	s.suspect = append(s.suspect, name)
}

// noteIfFault returns any error but a Fault, which it notes.
func (s *survey) noteIfFault(name string, err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	s.note(name, fault)
	return nil
}

// read returns a file's bytes, or a Fault if they cannot be Go.
func (s *survey) read(name string) ([]byte, error) {
	file, err := s.files.Open(name)
	if err != nil {
		return nil, Blame(err)
	}
	defer file.Close()
	return readSource(name, file)
}

// search is read, within the limit on the whole search.
func (s *survey) search(name string) ([]byte, error) {
	if s.unread <= 0 {
		return nil, Refuse("there is more than %d MB to search for the answer", maxSearch>>20)
	}
	file, err := s.files.Open(name)
	if err != nil {
		return nil, Blame(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		s.unread -= int(min(max(info.Size(), 0), maxSource))
	}
	return readSource(name, file)
}

// noteUnused gives a reason to the source and archives that play no part in the answer, if they have none.
func (s *survey) noteUnused(answer []*File) {
	for _, name := range s.names {
		if IsSource(name) && s.reasons[name] == "" {
			s.reasons[name] = "the answer does not use it"
		}
	}
	for _, name := range s.archives {
		if s.reasons[name] == "" && !strings.HasPrefix(answer[0].Name, name+"/") {
			s.reasons[name] = "the answer is not in it"
		}
	}
	for _, file := range answer {
		delete(s.reasons, file.Name)
	}
}

// passedOver lists all that has a reason, the shallowest first.
func (s *survey) passedOver() []Problem {
	var passed []Problem
	for name, reason := range s.reasons {
		passed = append(passed, Problem{File: name, Message: reason})
	}
	slices.SortFunc(passed, func(a, b Problem) int {
		return cmp.Or(depthOf(a.File)-depthOf(b.File), strings.Compare(a.File, b.File))
	})
	return passed
}

func (s *survey) noSource() *Fault {
	const mostNames = 3
	names := slices.Concat(s.names, s.archives)
	switch {
	case s.hasKata:
		return Refuse("there is no Go source in the task folder")
	case len(names) == 0:
		return Refuse("there is no Go source: the hand-in is empty")
	case len(names) > mostNames:
		names = append(names[:mostNames], "…")
	}
	return Refuse("there is no Go source, only %s", strings.Join(names, ", "))
}
