package class

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading/result"
)

var resultName = regexp.MustCompile(`^(` + feedbackDir + `/[^/\\]*?([0-9a-f]{10}))\.json$`)

// takeUp makes a record for each student who has files or a row, but no
// record. That is how the first release left a folder, and it mends a damaged one.
func (f *folder) takeUp() error {
	byPage := map[string]overview.Cells{}
	var found []*record
	for _, cells := range f.oldRows() {
		byPage[cells["feedback"]] = cells
		_, hasRecords := cells["same_as"] // the column came with the records
		if !hasRecords && cells["feedback"] == "" {
			found = append(found, withoutResult(cells))
		}
	}
	for _, name := range f.ledger.names() {
		match := resultName.FindStringSubmatch(name)
		if match == nil || f.records[match[2]] != nil {
			continue
		}
		r, err := f.fromFiles(match[1], match[2], byPage[match[1]+".html"])
		if err != nil {
			return err
		}
		if r != nil {
			found = append(found, r)
		}
	}
	for _, r := range found {
		if f.records[r.Slot] != nil {
			continue
		}
		if err := f.save(r); err != nil {
			return err
		}
		r.lighten()
		f.records[r.Slot] = r
	}
	return nil
}

// oldRows reads grades.csv, if it is as we wrote it.
func (f *folder) oldRows() []overview.Cells {
	if f.ledger.check(gradesFile) != nil {
		return nil
	}
	text, _ := os.ReadFile(f.path(gradesFile)) // a new folder has none
	return overview.ParseCSV(string(text))
}

// withoutResult is for a student whom the grader failed. Their key is not known, so name and id stand in.
func withoutResult(cells overview.Cells) *record {
	student := roster.Student{Name: cells["student"], ID: cells["id"], Key: cells["student"] + "/" + cells["id"]}
	r := newRecord(student)
	r.origin = earlier
	r.Error = cells["note"]
	return r
}

// fromFiles returns nil if the teacher has removed the student's result and row. cells may be nil.
func (f *folder) fromFiles(stem, slot string, cells overview.Cells) (*record, error) {
	stored := &result.Result{}
	whole, err := readJSON(f.path(stem+".json"), stored)
	if err != nil {
		return nil, err
	}
	if !whole && cells == nil {
		return nil, nil
	}
	r := &record{Slot: slot, Stem: stem, Student: roster.Student{Name: cells["student"], ID: cells["id"]}}
	if cells == nil {
		r.Student.Name = stored.Submission.Name
		r.Student.ID = idIn(stem, r.Student.Name, slot)
	}
	for _, site := range []roster.Site{roster.Canvas, roster.Moodle, roster.Gradescope} {
		if slotOf(string(site)+"/"+r.Student.Name+"/"+r.Student.ID) == slot {
			r.Student.Site = site
		}
	}
	r.Student.Late = cells["late"] == "true"
	r.Student.Note = strings.TrimSuffix(whichUpload.FindString(cells["note"]), ". ")
	if !whole {
		r.Error = fmt.Sprintf("the score was %s, but %s.json is gone; grade the hand-in again", cells["score"], stem)
		return r, nil
	}
	r.Result = stored
	for _, rule := range stored.Rules {
		r.Rules = append(r.Rules, rule.ID)
	}
	return r, nil
}

// whichUpload finds [roster.Student.Note] at the start of a row's note.
var whichUpload = regexp.MustCompile(`^the newest of \d+ uploads counts: .*?(\. |$)`)

// idIn undoes stemOf.
func idIn(stem, name, slot string) string {
	beforeID := strings.TrimSuffix(stemOf(name, "", slot), slot)
	id := strings.TrimSuffix(strings.TrimPrefix(stem, beforeID), slot)
	return strings.Trim(id, "-")
}
