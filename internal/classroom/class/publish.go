package class

import (
	"errors"

	"example.com/retrykata/internal/classroom/overview"
)

// publish writes the files that are about the whole class.
func (j *Job) publish(folder *folder, records []*record) (*Outcome, error) {
	rows := folder.course.allRows(records)
	markSameCode(rows, j.Grader.Published())
	class := &overview.Class{Rules: j.Grader.Rules(), Notices: folder.course.notices(rows)}
	outcome := &Outcome{class: class, results: map[origin]int{}}
	for _, r := range rows {
		r.Code = func() []string { return folder.codeOf(r.record) }
		class.Students = append(class.Students, r.Student)
		if r.Result != nil {
			outcome.results[r.record.origin]++
		}
	}

	err := errors.Join(
		folder.ledger.write(gradesFile, class.CSV),
		folder.ledger.write(overviewFile, class.HTML),
		folder.ledger.write(lectureFile, class.Lecture),
	)
	if err != nil {
		return nil, err
	}
	if j.Book == nil {
		folder.ledger.keep(feedbackZip)
		outcome.oldUpload = folder.ledger.keep(sheetFile)
		return outcome, nil
	}
	outcome.upload, err = j.writeUpload(folder, rows)
	return outcome, err
}

// codeOf is empty for a record that was taken up from a result alone.
func (f *folder) codeOf(r *record) []string {
	saved, _ := f.reread(r) // the lecture then takes another student's
	return saved.Code
}
