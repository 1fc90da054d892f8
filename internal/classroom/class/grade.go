package class

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/submission"
)

// gradeAll returns a record for each student of the download, and writes their feedback.
func (j *Job) gradeAll(ctx context.Context, folder *folder) ([]*record, error) {
	results, err := newStore(folder.path(resultsDir), j.Grader)
	if err != nil {
		return nil, err
	}
	var records []*record
	for _, student := range j.Roster.Students {
		records = append(records, newRecord(student))
	}
	attempt := func(ctx context.Context, r *record) error {
		err := j.grade(ctx, folder, results, r)
		if errors.Is(err, errBusy) {
			return nil // it stays in the queue for the next pass
		}
		if err != nil {
			return err
		}
		err = folder.writeFeedback(r)
		r.lighten()
		j.Done()
		return err
	}
	queue := slices.Clone(records)
	for len(queue) > 0 {
		if err := inParallel(ctx, queue, attempt); err != nil {
			return nil, err
		}
		queue = slices.DeleteFunc(queue, func(r *record) bool { return r.origin != waiting })
	}
	return records, nil
}

// grade fills a new record in and saves it. A fault of the grader's is in the record, and is tried again next time.
func (j *Job) grade(ctx context.Context, folder *folder, results *store, r *record) error {
	s, loadErr := j.Roster.Load(r.Student, j.Grader.Wants())
	found, err := results.get(ctx, r.Student.Name, s, loadErr)
	if errors.Is(err, errBusy) {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}

	r.origin = fresh
	r.Rules = rules.IDs(j.Grader.Rules())
	if s != nil {
		r.describe(s)
	}
	before := folder.records[r.Slot]
	if err != nil {
		r.Error = err.Error()
		if j.stillHolds(before, s) {
			return nil // a bad day for the machine does not erase a result
		}
		return folder.save(r)
	}
	r.Inputs = found.inputs
	r.Result = found.Result
	r.Fingerprint = found.Fingerprint
	if found.reused && before != nil && before.Inputs == r.Inputs {
		r.origin = unchanged
	}
	return folder.save(r)
}

// stillHolds reports whether an earlier record has a result for this assignment and this code. Either may be nil.
func (j *Job) stillHolds(before *record, s *submission.Submission) bool {
	if before == nil || before.Result == nil {
		return false
	}
	sameCode := s == nil || s.Hash == before.Result.Submission.Hash
	return sameCode && j.checkComparable([]*record{before}) == nil
}

// describe notes what later runs need to know of a hand-in that they may not have.
func (r *record) describe(s *submission.Submission) {
	r.Doubt = s.Doubt
	r.Code = textsOf(s)
	holder, _, _ := strings.Cut(s.Files[0].Name, "/")
	for _, upload := range r.Student.Uploads {
		if upload.Name == holder || len(r.Student.Uploads) == 1 {
			r.Upload = upload.Name
			r.Attachment = upload.Attachment
		}
	}
}

func textsOf(s *submission.Submission) []string {
	var texts []string
	for _, file := range s.Files {
		texts = append(texts, file.Text)
	}
	return texts
}
