// Package class grades every student of a roster and keeps the teacher's marks folder.
//
// Each hand-in leaves a record in the folder (records.go). A run adds to those or
// replaces them, and then writes everything else anew from all of them (rows.go),
// so grading one late hand-in loses nobody.
package class

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/report"
)

// What is written to the marks folder.
const (
	Grades      = "grades.csv"
	Overview    = "index.html"
	Lecture     = "lecture.html"
	Sheet       = "upload/gradebook.csv"
	FeedbackZip = "upload/feedback.zip"
	feedbackDir = "students"
)

// A Job is one run on a marks folder.
type Job struct {
	Grader    *grading.Grader
	Roster    *roster.Roster
	Dir       string
	Reference string // its source, to tell who handed it in

	Book      *gradebook.Book // nil if no marks go back to a site
	Overwrite bool            // the marks that are in Book already

	Waiting func() // is called if another run has the folder
	Done    func() // is called after each hand-in
}

// An Outcome is what a run has to tell.
type Outcome struct {
	Class                *overview.Class
	Graded, Reused, Kept int     // rows: graded now, unchanged, and from hand-ins that were not in this download
	Upload               *Upload // nil without a Book
	OldUpload            bool    // an earlier run's is still there
}

// Run grades what is new, on all cores, and writes the folder.
func (j *Job) Run(ctx context.Context) (*Outcome, error) {
	unlock, err := lock(ctx, j.Dir, j.Waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	folder, err := openFolder(j.Dir, j.Book)
	if err != nil {
		return nil, err
	}
	defer folder.written.close()

	kept, superseded := folder.others(j.Roster.Students)
	mixed := checkRules(kept, j.Grader.Asked().Round, rules.IDs(j.Grader.Rules()), j.Dir)
	err = errors.Join(mixed, j.checkHandout(kept), j.claim(folder))
	if err != nil {
		return nil, err
	}
	current, err := j.gradeAll(ctx, folder)
	if err != nil {
		return nil, err
	}
	return j.publish(folder, slices.Concat(current, kept), superseded)
}

// claim stops the run, before any time is spent, if it would have to replace a file that is not ours.
func (j *Job) claim(folder *folder) error {
	names := []string{Grades, Overview, Lecture}
	if j.Book != nil {
		names = append(names, Sheet, FeedbackZip)
	}
	for _, student := range j.Roster.Students {
		for _, r := range folder.course.rowsOf(newRecord(student)) {
			names = append(names, r.stem+".html", r.stem+".json")
		}
	}
	for _, name := range names {
		err := folder.written.claim(name)
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) gradeAll(ctx context.Context, folder *folder) ([]*record, error) {
	setup, err := setupOf(j.Grader)
	if err != nil {
		return nil, err
	}
	records := make([]*record, len(j.Roster.Students))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, student := range j.Roster.Students {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			defer j.Done()
			graded, err := j.grade(groupCtx, folder, setup, student)
			if err != nil {
				return err
			}
			records[i] = graded
			return folder.writeFeedback(graded)
		})
	}
	return records, cmp.Or(group.Wait(), ctx.Err())
}

func (j *Job) publish(folder *folder, records, superseded []*record) (*Outcome, error) {
	for _, each := range records {
		if each.origin != earlier {
			continue
		}
		err := folder.writeFeedback(each)
		if err != nil {
			return nil, err
		}
	}
	rows := folder.course.allRows(records)
	markSameCode(rows, j.Reference)
	outcome := &Outcome{Class: &overview.Class{Rules: j.Grader.Rules(), Notices: folder.course.notices(rows)}}
	for _, r := range rows {
		outcome.add(r, folder)
	}

	err := errors.Join(
		folder.written.render(Grades, outcome.Class.CSV),
		folder.written.render(Overview, outcome.Class.HTML),
		folder.written.render(Lecture, outcome.Class.Lecture),
	)
	if err != nil {
		return nil, err
	}
	if j.Book != nil {
		outcome.Upload, err = j.writeUpload(folder, rows)
	} else {
		folder.written.keep(FeedbackZip)
		outcome.OldUpload = folder.written.keep(Sheet)
	}
	if err != nil {
		return nil, err
	}
	return outcome, folder.finish(superseded)
}

func (o *Outcome) add(r *row, folder *folder) {
	student := r.Student
	student.Code = func() []string { return folder.codeOf(r.record) }
	o.Class.Students = append(o.Class.Students, student)
	switch {
	case r.Result == nil:
	case r.record.origin == earlier:
		o.Kept++
	case r.record.origin == unchanged:
		o.Reused++
	default:
		o.Graded++
	}
}

// writeFeedback writes a hand-in's pages. It leaves a page from an earlier run alone if the teacher has edited it.
func (f *folder) writeFeedback(graded *record) error {
	for _, r := range f.course.rowsOf(graded) {
		if r.Result == nil {
			f.written.keep(r.stem + ".html")
			f.written.keep(r.stem + ".json")
			continue
		}
		formats := map[string]func(io.Writer) error{
			r.stem + ".html": func(w io.Writer) error { return report.Feedback(w, r.Result, r.ID) },
			r.stem + ".json": func(w io.Writer) error { return report.JSON(w, r.Result) },
		}
		for name, write := range formats {
			if graded.origin == earlier && f.written.claim(name) != nil {
				continue
			}
			err := f.written.render(name, write)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
