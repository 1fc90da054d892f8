package submission

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

var (
	// ignoreLine lets an author keep tests of their own retry.go beside the suite.
	ignoreLine = pattern(`(?m)^//grade:ignore\b`)
	startsTest = pattern(`(?m)^func\s+Test\w*\(`)
)

// IsSubject reports whether an import path is that of the package under test, in whichever module.
func IsSubject(imported string) bool {
	return slices.Contains([]string{"task", "retry", "solution", "retrykata"}, path.Base(imported))
}

// IsExternal reports whether a file of tests stands outside the package that it tests.
func (f *File) IsExternal() bool { return strings.HasSuffix(f.Syntax.Name.Name, "_test") }

// tests returns the suite: the test files of one folder.
func (s *survey) tests() (*Submission, error) {
	folders, err := s.testFolders()
	if err != nil {
		return nil, err
	}
	if len(folders) == 0 {
		if s.obstacle != nil {
			return nil, s.obstacle
		}
		return nil, Refuse("there are no tests: this round grades files named like retry_test.go")
	}
	chosen, doubt, err := s.bestFolder(folders)
	if err != nil {
		return nil, err
	}
	files := s.withoutCopies(chosen)
	size := 0
	for _, file := range files {
		size += len(file.Text)
	}
	if size > maxSource {
		return nil, tooMuchSource()
	}
	if len(files) > maxFiles {
		return nil, Refuse("there are more than %d files of tests", maxFiles)
	}
	suite, err := submissionOf(files)
	suite.Doubt = doubt
	suite.PassedOver = s.passedOver()
	return suite, err
}

// bestFolder also says why another may have been meant, if so.
func (s *survey) bestFolder(folders []testFolder) (chosen testFolder, doubt string, err error) {
	slices.SortStableFunc(folders, func(a, b testFolder) int { return slices.Compare(a.rank(), b.rank()) })
	chosen = folders[0]
	for _, other := range folders[1:] {
		for _, file := range other {
			s.reasons[file.Name] = "the suite is in another folder"
		}
		if !other.ofKata() || isDraft(other.dir()) || hashOf(other) == hashOf(chosen) {
			continue
		}
		if slices.Equal(other.rank(), chosen.rank()) {
			return nil, "", Broken("it is unclear which tests are meant: %s and %s both hold some; "+
				"hand in only one folder", chosen.dir(), other.dir())
		}
		doubt = fmt.Sprintf("%s was graded, but %s holds more tests", chosen[0].Name, other[0].Name)
	}
	return chosen, doubt, nil
}

// A testFolder is the test files that stand in one folder.
type testFolder []*File

func (s *survey) testFolders() ([]testFolder, error) {
	var folders []testFolder
	places := map[string]int{}
	for _, name := range s.names {
		if !isGo(name) {
			continue
		}
		file, err := s.testFile(name)
		if err != nil {
			return nil, err
		}
		if file == nil {
			continue
		}
		dir := path.Dir(name)
		if _, known := places[dir]; !known {
			places[dir] = len(folders)
			folders = append(folders, nil)
		}
		folders[places[dir]] = append(folders[places[dir]], file)
	}
	return folders, nil
}

// testFile returns nil if the file is no part of any suite.
func (s *survey) testFile(name string) (*File, error) {
	data, err := s.search(name)
	if _, unreadable := errors.AsType[*Fault](err); unreadable && IsSource(name) {
		return nil, nil
	}
	if err != nil {
		return nil, s.noteIfFault(name, err)
	}
	text := decode(name, data)
	if IsSource(name) && !startsTest().MatchString(text) { // an upload may have lost the _test in its name
		return nil, nil
	}
	if ignoreLine().MatchString(text) {
		s.reasons[name] = "it has the line //grade:ignore"
		return nil, nil
	}
	file := parse(name, data)
	if !file.builds() {
		s.reasons[name] = "go test leaves it out"
		return nil, nil
	}
	return file, nil
}

func (f testFolder) dir() string { return path.Dir(f[0].Name) }

// rank orders folders, the likeliest to hold the suite first.
func (f testFolder) rank() []int {
	name := f[0].Name
	return []int{oneIf(!f.ofKata()), oneIf(isDraft(f.dir())), depthInTask(name), archivesAround(name), depthOf(name)}
}

func (f testFolder) ofKata() bool {
	return slices.ContainsFunc(f, (*File).isOfKata)
}

// withoutCopies leaves out a file that repeats another, and a draft that could not be compiled with the rest.
func (s *survey) withoutCopies(folder testFolder) []*File {
	var kept, drafts []*File
	sums := map[[sha256.Size]byte]string{}
	for _, file := range folder {
		twin, seen := sums[file.sum]
		switch {
		case seen:
			s.reasons[file.Name] = "it is the same as " + twin
			continue
		case isDraft(path.Base(file.Name)):
			drafts = append(drafts, file)
		default:
			kept = append(kept, file)
		}
		sums[file.sum] = file.Name
	}
	for _, draft := range drafts {
		if slices.ContainsFunc(kept, draft.redeclares) {
			s.reasons[draft.Name] = namedAsDraft
			continue
		}
		kept = append(kept, draft)
	}
	return kept
}

func (f *File) redeclares(other *File) bool {
	for name := range f.declared {
		if _, both := other.declared[name]; both && f.IsExternal() == other.IsExternal() {
			return true
		}
	}
	return false
}

// ImportName returns the name by which a file knows an imported package, or "" if it does not import it.
func (f *File) ImportName(imported string) string {
	for _, spec := range f.Syntax.Imports {
		found, _ := strconv.Unquote(spec.Path.Value)
		if found != imported || spec.Name.String() == "_" {
			continue
		}
		if spec.Name != nil {
			return spec.Name.Name
		}
		return path.Base(imported)
	}
	return ""
}
