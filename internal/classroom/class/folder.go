package class

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/files"
)

// What a marks folder holds for the teacher.
const (
	gradesFile   = "grades.csv"
	overviewFile = "index.html"
	lectureFile  = "lecture.html"
	feedbackDir  = "students"
	uploadDir    = "upload"
	sheetFile    = uploadDir + "/gradebook.csv"
	feedbackZip  = uploadDir + "/feedback.zip"
)

// What it holds for later runs.
const (
	stateDir   = ".grade-class"
	lockFile   = stateDir + "/lock"
	ledgerFile = stateDir + "/written"
	courseFile = stateDir + "/course"
	recordsDir = stateDir + "/records"
	resultsDir = stateDir + "/results"
)

// A folder is a marks folder.
type folder struct {
	dir     string
	ledger  *ledger
	course  *course
	records map[string]*record // as earlier runs left them, lightened, by slot
}

func openFolder(dir string, book *gradebook.Book) (*folder, error) {
	ledger, err := openLedger(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, ledger: ledger, records: map[string]*record{}}
	f.course, err = openCourse(f.path(courseFile), book)
	if err != nil {
		return nil, err
	}
	if err := f.readRecords(); err != nil {
		return nil, err
	}
	return f, f.takeUp()
}

func (f *folder) path(names ...string) string { return filepath.Join(f.dir, filepath.Join(names...)) }

func (f *folder) readRecords() error {
	saved, err := os.ReadDir(f.path(recordsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range saved {
		r := &record{}
		whole, err := readJSON(f.path(recordsDir, file.Name()), r)
		if err != nil {
			return err
		}
		if whole && r.Slot == file.Name() {
			r.lighten()
			f.records[r.Slot] = r
		}
	}
	return nil
}

func (f *folder) save(r *record) error { return writeJSON(f.path(recordsDir, r.Slot), r) }

// reread returns a record as it was saved, before it was lightened.
func (f *folder) reread(r *record) (*record, error) {
	path := f.path(recordsDir, r.Slot)
	saved := &record{}
	whole, err := readJSON(path, saved)
	if err == nil && !whole {
		err = fmt.Errorf("%s was changed during the run; run it again", path)
	}
	return saved, err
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
	delete(formerly, "")
	for _, slot := range slices.Sorted(maps.Keys(f.records)) {
		r := f.records[slot]
		switch {
		case present[slot]:
		case formerly[slot] || formerly[identityOf(r.Student)]:
			superseded = append(superseded, r)
		default:
			kept = append(kept, r)
		}
	}
	return kept, superseded
}

// identityOf is empty unless the site itself gave the id. On Gradescope, students type their own.
func identityOf(student roster.Student) string {
	fromSite := student.Site == roster.Canvas || student.Site == roster.Moodle
	if student.ID == "" || !fromSite {
		return ""
	}
	return string(student.Site) + "/" + student.ID
}

// finish removes what the run has replaced. It comes last, when all that is new is in place.
func (f *folder) finish(records, superseded []*record) error {
	if err := writeJSON(f.path(courseFile), f.course); err != nil {
		return err
	}
	if err := f.ledger.sweep(); err != nil {
		return err
	}
	for _, dir := range []string{".", feedbackDir, uploadDir, stateDir, recordsDir} {
		f.removeIf(dir, isDraft) // left by a run that was killed
	}
	inUse := map[string]bool{}
	for _, r := range records {
		inUse[r.Inputs] = true
	}
	f.removeIf(resultsDir, func(name string) bool { return !inUse[name] })

	var errs []error
	for _, r := range superseded {
		errs = append(errs, os.Remove(f.path(recordsDir, r.Slot)))
	}
	return errors.Join(errs...)
}

func isDraft(name string) bool { return filepath.Ext(name) == files.DraftSuffix }

// removeIf only tidies up, so it ignores errors.
func (f *folder) removeIf(dir string, unwanted func(name string) bool) {
	children, _ := os.ReadDir(f.path(dir))
	for _, child := range children {
		if unwanted(child.Name()) {
			_ = os.Remove(f.path(dir, child.Name()))
		}
	}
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
