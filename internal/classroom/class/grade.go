package class

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/likeness"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/submission"
)

// setupOf hashes the command, the toolchain, the protections and the rules.
func setupOf(grader *grading.Grader) ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer command.Close()
	setup := sha256.New()
	_, err = io.Copy(setup, command)
	if err != nil {
		return nil, err
	}
	fmt.Fprint(setup, rules.IDs(grader.Rules()))
	err = json.NewEncoder(setup).Encode(grader.Blank())
	return setup.Sum(nil), err
}

// inputsOf hashes all that a result depends on.
func inputsOf(setup []byte, s *submission.Submission, loadErr error) string {
	inputs := sha256.New()
	fmt.Fprintf(inputs, "%x %v", setup, loadErr)
	if s != nil {
		fmt.Fprintf(inputs, "%s %#v", s.Hash, s.PassedOver)
		for _, file := range s.Files {
			fmt.Fprintf(inputs, "%q %q", file.Name, file.Text)
		}
	}
	return fmt.Sprintf("%x", inputs.Sum(nil))
}

// grade brings a student's record up to date. A fault of the grader's is in the record, and is tried again next time.
func (j *Job) grade(ctx context.Context, folder *folder, setup []byte, student roster.Student) (*record, error) {
	s, loadErr := j.Roster.Load(student, j.Grader.Wants())
	graded := newRecord(student)
	graded.Rules = rules.IDs(j.Grader.Rules())
	graded.Handout = j.Grader.Blank().Handout()
	graded.Inputs = inputsOf(setup, s, loadErr)
	if s != nil {
		graded.describe(s, j.Grader.Wants())
	}

	before := folder.records[graded.Slot]
	if before != nil && before.Result != nil && before.Inputs == graded.Inputs {
		graded.Result = before.Result
		graded.origin = unchanged
		return graded, folder.save(graded)
	}
	r, err := j.Grader.Grade(ctx, student.Name, func() (*submission.Submission, error) { return s, loadErr })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		graded.Error = err.Error()
	} else {
		graded.Result = r
	}
	if err != nil && before != nil && before.stillHolds(graded, s) && before.round() == j.Grader.Asked().Round {
		return graded, nil // a bad day for the machine does not erase a result
	}
	return graded, folder.save(graded)
}

func (r *record) stillHolds(now *record, s *submission.Submission) bool {
	return r.Result != nil && slices.Equal(r.Rules, now.Rules) && r.Handout == now.Handout &&
		(s == nil || s.Hash == r.Result.Submission.Hash)
}

// describe notes what later runs need to know of a hand-in that they may not have.
func (r *record) describe(s *submission.Submission, kind submission.Kind) {
	r.Doubt = s.Doubt
	for _, file := range s.Files {
		r.Code = append(r.Code, file.Text)
	}
	if kind == submission.Tests || s.HasDo() && !s.IsStub() {
		r.Fingerprint = likeness.Fingerprint(r.Code)
	}
	holder, _, _ := strings.Cut(s.Files[0].Name, "/")
	for _, upload := range r.Student.Uploads {
		if upload.Name == holder || len(r.Student.Uploads) == 1 {
			r.Upload = upload.Name
			r.Attachment = upload.Attachment
		}
	}
}
