// Package class grades every student of a roster and writes the teacher's files.
package class

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/retrykata/cmd/grade/internal/grading"
	"example.com/retrykata/cmd/grade/internal/report"
	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/cmd/grade/internal/roster"
)

// What is written to the output folder.
const (
	Grades      = "grades.csv"
	Overview    = "index.html"
	feedbackDir = "students"
)

// A Tally counts how the students came by their rows.
type Tally struct{ Graded, Reused, Errors int }

// Grade grades the students on all cores and writes to dir. It calls done after each.
func Grade(ctx context.Context, grader *grading.Grader, students []roster.Student, dir string, done func()) (Tally, error) {
	written, err := openLedger(dir)
	if err != nil {
		return Tally{}, err
	}
	defer written.close()
	names := []string{Grades, Overview}
	for _, student := range students {
		names = append(names, feedbackName(student)+".html", feedbackName(student)+".json")
	}
	for _, name := range names { // before any time is spent
		if err := written.claim(name); err != nil {
			return Tally{}, err
		}
	}
	results, err := newCache(grader, written)
	if err != nil {
		return Tally{}, err
	}

	class := report.NewClass(grader.Rules(), len(students))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, student := range students {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			defer done()
			row := report.Student{Name: student.Name, ID: student.ID, Late: student.Late, Note: student.Note}
			r, err := results.get(groupCtx, student)
			if err != nil {
				class.AddError(i, row, err)
				return nil
			}
			row.Page = feedbackName(student) + ".html"
			class.Add(i, row, r)
			return writeFeedback(written, student, r)
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return Tally{}, err
	}
	if err := errors.Join(written.render(Grades, class.CSV), written.render(Overview, class.HTML)); err != nil {
		return Tally{}, err
	}
	tally := Tally{Reused: int(results.reused.Load()), Errors: class.Errors()}
	tally.Graded = len(students) - tally.Reused - tally.Errors
	return tally, written.sweep()
}

func writeFeedback(written *ledger, student roster.Student, r *result.Result) error {
	return errors.Join(
		written.render(feedbackName(student)+".html", func(w io.Writer) error { return report.HTML(w, r) }),
		written.render(feedbackName(student)+".json", func(w io.Writer) error { return report.JSON(w, r) }))
}

func (l *ledger) render(name string, write func(io.Writer) error) error {
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	return l.write(name, data.Bytes())
}

var unsafeInName = regexp.MustCompile(`[^\pL\pM\pN]+`)

// feedbackName is readable, safe on any file system, and no other student's.
func feedbackName(student roster.Student) string {
	readable := strings.Trim(unsafeInName.ReplaceAllString(fmt.Sprintf("%.40s %.15s", student.Name, student.ID), "-"), "-")
	sum := sha256.Sum256([]byte(student.Key))
	return feedbackDir + "/" + strings.TrimPrefix(fmt.Sprintf("%s-%x", readable, sum[:5]), "-")
}
