package class

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

// What a marks folder remembers.
const (
	stateDir   = ".grade-class"
	recordsDir = stateDir + "/records"
	courseFile = stateDir + "/course"
)

// A record is all that is kept of one hand-in.
type record struct {
	Slot    string         `json:"slot"` // stands for the student's key
	Stem    string         `json:"stem"` // of their feedback files
	Student roster.Student `json:"student"`
	Rules   []string       `json:"rules"`
	Handout string         `json:"handout,omitempty"` // in the fix round
	Inputs  string         `json:"inputs"`

	Result *result.Result `json:"result,omitempty"`
	Error  string         `json:"error,omitempty"` // instead of a result
	Doubt  string         `json:"doubt,omitempty"`

	Fingerprint string   `json:"fingerprint,omitempty"`
	Upload      string   `json:"upload,omitempty"` // that held the answer
	Attachment  string   `json:"attachment,omitempty"`
	Code        []string `json:"code,omitempty"` // dropped from memory once saved

	origin origin
}

// An origin is how a record came into this run.
type origin int

const (
	earlier   origin = iota // its hand-in is not in this download
	unchanged               // it is, and was not graded again
	fresh
)

func newRecord(student roster.Student) *record {
	slot := slotOf(student.Key)
	return &record{Slot: slot, Stem: stemOf(student.Name, student.ID, slot), Student: student, origin: fresh}
}

func slotOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x", sum[:5])
}

var unsafeInName = regexp.MustCompile(`[^\pL\pM\pN]+`)

// stemOf is readable, safe on any file system, and no other student's.
func stemOf(name, id, slot string) string {
	readable := strings.Trim(unsafeInName.ReplaceAllString(fmt.Sprintf("%.40s %.15s", name, id), "-"), "-")
	return feedbackDir + "/" + strings.TrimPrefix(readable+"-"+slot, "-")
}

// A folder is a marks folder, as earlier runs left it.
type folder struct {
	dir     string
	written *ledger
	records map[string]*record // by slot
	course  *course
}

func openFolder(dir string, book *gradebook.Book) (*folder, error) {
	written, err := openLedger(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, written: written, records: map[string]*record{}, course: &course{}}
	if book != nil {
		f.course = &course{Site: book.Site, People: book.People}
	} else {
		_, err = readJSON(filepath.Join(dir, courseFile), f.course)
	}
	if err != nil {
		return nil, err
	}
	f.course.index()

	saved, err := os.ReadDir(filepath.Join(dir, recordsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range saved {
		stored := &record{}
		whole, err := readJSON(filepath.Join(dir, recordsDir, file.Name()), stored)
		if err != nil {
			return nil, err
		}
		if whole && stored.Slot == file.Name() {
			stored.Code = nil
			f.records[stored.Slot] = stored
		}
	}
	return f, f.takeUp()
}

// readJSON reports whether the file was there and whole. A power failure can cut one short.
func readJSON[T any](name string, into *T) (whole bool, err error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return json.Unmarshal(data, into) == nil, nil
}

func writeJSON[T any](name string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return files.Replace(name, data)
}

func (f *folder) pathOf(r *record) string { return filepath.Join(f.dir, recordsDir, r.Slot) }

func (f *folder) save(r *record) error {
	err := writeJSON(f.pathOf(r), r)
	r.Code = nil
	return err
}

// codeOf is empty for a record that was recovered from a result alone.
func (f *folder) codeOf(r *record) []string {
	var stored record
	_, _ = readJSON(f.pathOf(r), &stored) // it was read or written a moment ago
	return stored.Code
}

// others sorts the records that no student of this download has. One is
// superseded if it is of the same person or files, which went by another name.
func (f *folder) others(students []roster.Student) (kept, superseded []*record) {
	present := map[string]bool{}
	formerly := map[string]bool{}
	for _, student := range students {
		present[slotOf(student.Key)] = true
		formerly[identityOf(student)] = true
		formerly[slotOf(student.Name+"/"+student.ID)] = true // see withoutResult
		for _, key := range student.OtherKeys {
			formerly[slotOf(key)] = true
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(f.records)) {
		r := f.records[slot]
		identity := identityOf(r.Student)
		switch {
		case present[slot]:
		case formerly[slot] || identity != "" && formerly[identity]:
			superseded = append(superseded, r)
		default:
			kept = append(kept, r)
		}
	}
	return kept, superseded
}

// identityOf is empty unless the site itself gave the id. On Gradescope, students type their own.
func identityOf(student roster.Student) string {
	if student.ID == "" || student.Site != roster.Canvas && student.Site != roster.Moodle {
		return ""
	}
	return string(student.Site) + "/" + student.ID
}

// round needs a result. One from before there were rounds names none.
func (r *record) round() assignment.Round { return cmp.Or(r.Result.Round, assignment.Write) }

// checkRules refuses to put results for different rounds or rules into one table.
func checkRules(kept []*record, round assignment.Round, ids []string, dir string) error {
	for _, r := range kept {
		if r.Result != nil && r.round() != round {
			return fmt.Errorf("%s holds results for another round, such as that of %s, who is not in this download.\n"+
				"Grade the whole class again, or choose another --out, or use the same round: --round %s",
				dir, r.Student.Name, r.round())
		}
		if r.Result != nil && !slices.Equal(r.Rules, ids) {
			return fmt.Errorf("%s holds results for other rules, such as that of %s, who is not in this download.\n"+
				"Grade the whole class again, or choose another --out, or use the same rules: --rules %s",
				dir, r.Student.Name, strings.Join(r.Rules, ","))
		}
	}
	return nil
}

// finish is the last step of a run, when all that it replaces is in place.
func (f *folder) finish(superseded []*record) error {
	err := errors.Join(writeJSON(filepath.Join(f.dir, courseFile), f.course), f.written.sweep())
	if err != nil {
		return err
	}
	for _, r := range superseded {
		err = errors.Join(err, os.Remove(f.pathOf(r)))
	}
	return err
}
