package class

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading/result"
)

var resultName = regexp.MustCompile(`^(` + feedbackDir + `/[^/\\]*?([0-9a-f]{10}))\.json$`)

// takeUp makes a record for each student who has files or a row, but no
// record. That is how the first release left a folder, and it mends a damaged one.
func (f *folder) takeUp() error {
	rows := f.oldRows()
	byPage := map[string]map[string]string{}
	var found []*record
	for _, cells := range rows {
		byPage[cells["feedback"]] = cells
		if _, hasRecords := cells["same_as"]; !hasRecords && cells["feedback"] == "" {
			found = append(found, withoutResult(cells))
		}
	}
	for _, name := range f.written.names() {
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
		f.records[r.Slot] = r
		err := f.save(r)
		if err != nil {
			return err
		}
	}
	return nil
}

// oldRows reads grades.csv, by column, if it is as we wrote it.
func (f *folder) oldRows() []map[string]string {
	data, err := os.ReadFile(filepath.Join(f.dir, Grades))
	if err != nil || f.written.claim(Grades) != nil {
		return nil
	}
	lines, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF")))).ReadAll()
	if err != nil || len(lines) == 0 {
		return nil
	}
	var rows []map[string]string
	for _, line := range lines[1:] {
		cells := map[string]string{}
		for i, cell := range line {
			cells[lines[0][i]] = guarded.ReplaceAllString(cell, "$1$2")
		}
		rows = append(rows, cells)
	}
	return rows
}

var (
	guarded     = regexp.MustCompile(`(^|;)'([\s\pZ"]*[-+=@＝＋－＠])`) // against being run as a formula
	whichUpload = regexp.MustCompile(`^the newest of \d+ uploads counts: .*?(\. |$)`)
)

// withoutResult is for a student whom the grader failed. Their key is not known, so name and id stand in.
func withoutResult(cells map[string]string) *record {
	student := roster.Student{Name: cells["student"], ID: cells["id"], Key: cells["student"] + "/" + cells["id"]}
	r := newRecord(student)
	r.origin = earlier
	r.Error = cells["note"]
	return r
}

// fromFiles returns nil if the teacher has removed the student's result and row. cells may be nil.
func (f *folder) fromFiles(stem, slot string, cells map[string]string) (*record, error) {
	stored := &result.Result{}
	whole, err := readJSON(filepath.Join(f.dir, stem+".json"), stored)
	if err != nil || !whole && cells == nil {
		return nil, err
	}
	r := &record{Slot: slot, Stem: stem, Student: roster.Student{Name: cells["student"], ID: cells["id"]}}
	if cells == nil {
		r.Student.Name = stored.Submission.Name
		withoutID := strings.TrimSuffix(stemOf(r.Student.Name, "", slot), slot)
		r.Student.ID = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(stem, withoutID), slot), "-")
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
