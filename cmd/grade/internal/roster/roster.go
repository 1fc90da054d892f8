// Package roster works out who handed in what, from a course site's download.
package roster

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/retrykata/cmd/grade/internal/submission"
)

// A Student is one row of the class.
type Student struct {
	Name string
	ID   string // the course site's, if it gives one
	Late bool
	Note string // on which upload counts
	Key  string // tells students apart, and is the same on every run

	entries func() ([]submission.Entry, error)
}

// Load reads the student's hand-in, while the roster is open.
func (s Student) Load() (*submission.Submission, error) {
	entries, err := s.entries()
	if err != nil {
		return nil, err
	}
	return submission.FromEntries(entries)
}

// A Roster is a class, sorted by name.
type Roster struct {
	io.Closer
	Students []Student
}

// Open reads a folder or zip. If the folder out is inside it, that is not a student.
func Open(name, out string) (*Roster, error) {
	items, source, err := openItems(name)
	if err != nil {
		return nil, err
	}
	outInfo, _ := os.Stat(out)
	if info, _ := os.Stat(name); outInfo != nil && os.SameFile(info, outInfo) {
		err = fmt.Errorf("--out must be another folder than %s", name)
	}
	var students []Student
	if err == nil {
		students, err = enrol(items, func(it item) bool { return it.info != nil && os.SameFile(it.info, outInfo) })
	}
	if err == nil && len(students) == 0 {
		err = fmt.Errorf("%s holds no submissions", name)
	}
	if err != nil {
		_ = source.Close()
		return nil, err
	}
	slices.SortStableFunc(students, func(a, b Student) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Key, b.Key))
	})
	for i, seen := 0, map[string]int{}; i < len(students); i++ { // a zip may hold one name twice
		if seen[students[i].Key]++; seen[students[i].Key] > 1 {
			students[i].Key += fmt.Sprint("/", seen[students[i].Key])
		}
	}
	return &Roster{source, students}, nil
}

func openItems(name string) ([]item, io.Closer, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, nil, err
		}
		items, err := diskItems(root, ".")
		return items, root, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	entries, err := submission.Unzip(file, info.Size())
	if err != nil {
		_ = file.Close()
		return nil, nil, fmt.Errorf("%s is neither a folder nor a zip that can be read: %w", name, err)
	}
	return zipItems(entries), file, nil
}

// enrol looks through any wrapping, and lets each layout claim its items. What is left is by hand.
func enrol(items []item, isOutput func(item) bool) (students []Student, err error) {
	const mostWrappers = 4
	items = slices.DeleteFunc(items, isOutput)
	for range mostWrappers {
		if len(items) != 1 || moodleName.MatchString(items[0].name) || parseCanvas(items[0]) != nil {
			break
		}
		inside, err := items[0].open()
		if err != nil {
			return nil, err
		}
		if inside = slices.DeleteFunc(inside, isOutput); isOneAnswer(inside) {
			break
		}
		items = inside
	}
	for _, layout := range []func([]item) ([]Student, []item, error){gradescope, moodle, canvas} {
		var claimed []Student
		if claimed, items, err = layout(items); err != nil {
			return nil, err
		}
		students = append(students, claimed...)
	}
	for _, it := range items {
		students = append(students, byHand(it))
	}
	return students, nil
}

// isOneAnswer tells a student's own folder from one that wraps the class.
func isOneAnswer(items []item) bool {
	return len(items) == 0 || slices.ContainsFunc(items, func(it item) bool {
		return slices.Contains([]string{"task", "go.mod", "retry.go", "main.go"}, it.name)
	})
}

func byHand(it item) Student {
	name := it.name
	if it.children == nil {
		name = strings.TrimSuffix(name, ".txt")
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return Student{Name: name, Key: it.name, entries: it.entries}
}
