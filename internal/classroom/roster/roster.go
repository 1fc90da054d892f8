// Package roster works out who handed in what, from a course site's download.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/retrykata/internal/grading/handin"
	"example.com/retrykata/internal/grading/submission"
)

// A Site is where a download came from. It is empty for work collected by hand.
type Site string

// The sites whose downloads are recognised.
const (
	Canvas     Site = "canvas"
	Moodle     Site = "moodle"
	Gradescope Site = "gradescope"
)

// A Student is one row of the class. From Canvas and Moodle it may be a group.
type Student struct {
	Name    string `json:"name"`
	ID      string `json:"id,omitempty"` // the site's, if it gives one
	Site    Site   `json:"site,omitempty"`
	Late    bool   `json:"late,omitempty"`    // only Canvas says
	Garbled bool   `json:"garbled,omitempty"` // the name was not stored as Unicode
	Note    string `json:"note,omitempty"`    // on which upload counts
	Team    string `json:"team,omitempty"`    // shared by those who handed in together

	Key       string   `json:"-"` // tells students apart, and is the same on every run
	OtherKeys []string `json:"-"` // that other readings of the same files' names would give
	Uploads   []Upload `json:"-"`
}

// An Upload is one of a student's files or folders.
type Upload struct {
	handin.Part
	Attachment string // Canvas's id for it
}

// A Roster is a class, sorted by name.
type Roster struct {
	Students []Student

	mu       sync.Mutex // one hand-in is read at a time, so memory does not grow with the number of cores
	download *handin.FS
}

// Options say what is known beside the download.
type Options struct {
	Skip     []string        // files and folders that may be inside it, but are not students
	KnownIDs map[string]bool // from the gradebook, to settle names that can be read in two ways
}

// Open reads a folder or archive of hand-ins, or a single one.
func Open(name string, options Options) (*Roster, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	download, err := handin.OpenDownload(name, options.Skip...)
	if err != nil {
		return nil, err
	}
	students, err := enrol(download, info.IsDir(), options.KnownIDs)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), download.Close())
	}
	for i := range students {
		student := &students[i]
		student.Garbled = isGarbled(*student, download)
		for _, upload := range student.Uploads { // a run that did not see the site's layout took it as by hand
			student.OtherKeys = append(student.OtherKeys, path.Base(upload.Path))
		}
	}
	slices.SortStableFunc(students, Compare)
	return &Roster{Students: students, download: download}, nil
}

// Compare orders students by name, and namesakes by id.
func Compare(a, b Student) int {
	byName := cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	return cmp.Or(byName, cmp.Compare(a.ID, b.ID), cmp.Compare(a.Key, b.Key))
}

func isGarbled(student Student, download *handin.FS) bool {
	if student.Site == Gradescope || isASCII(student.Name) { // Gradescope's names do not come from files' names
		return false
	}
	return slices.ContainsFunc(student.Uploads, func(upload Upload) bool { return download.Garbled(upload.Path) })
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// Close lets go of the download.
func (r *Roster) Close() error { return r.download.Close() }

// Load reads a student's hand-in.
func (r *Roster) Load(student Student, kind submission.Kind) (*submission.Submission, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var parts []handin.Part
	for _, upload := range student.Uploads {
		parts = append(parts, upload.Part)
	}
	files, err := r.download.Gather(parts)
	if err != nil {
		return nil, submission.Blame(err)
	}
	defer files.Close()
	return kind.Find(files)
}

// enrol lets each site's layout claim its items. What is left was collected by hand.
func enrol(download fs.FS, isFolder bool, knownIDs map[string]bool) ([]Student, error) {
	items, err := unwrap(download, isFolder)
	if err != nil {
		return nil, err
	}
	fromGradescope, items, err := gradescope(download, items)
	if err != nil {
		return nil, err
	}
	fromMoodle, items := moodle(items)
	fromCanvas, items := canvas(items, knownIDs)
	students := slices.Concat(fromGradescope, fromMoodle, fromCanvas)
	for _, it := range items {
		students = append(students, byHand(it))
	}
	if len(students) == 0 {
		return nil, errors.New("it holds no submissions")
	}
	return students, nil
}

// merged makes one student of all who have the same key.
func merged(parts []Student) []Student {
	var students []Student
	places := map[string]int{}
	for _, part := range parts {
		place, seen := places[part.Key]
		if !seen {
			places[part.Key] = len(students)
			students = append(students, part)
			continue
		}
		student := &students[place]
		student.Uploads = append(student.Uploads, part.Uploads...)
		student.OtherKeys = append(student.OtherKeys, part.OtherKeys...)
	}
	return students
}

func byHand(it item) Student {
	name := it.name
	if !it.isFolder {
		name = strings.TrimSuffix(name, ".txt")
		name = strings.TrimSuffix(name, path.Ext(name))
		name = strings.TrimSuffix(name, ".tar")
	}
	return Student{Name: name, Key: it.name, Uploads: []Upload{it.as(it.name)}}
}
