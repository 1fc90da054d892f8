package class

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/gradebook"
	"example.com/retrykata/internal/classroom/overview"
	"example.com/retrykata/internal/classroom/roster"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// A Grader is what a class needs of a [grading.Grader].
type Grader interface {
	Grade(ctx context.Context, name string, load grading.Loader) (*result.Result, error)
	Blank() *result.Result
	Rules() []rules.Rule
	Wants() submission.Kind
	Published() string
}

// A Job is one run on a marks folder.
type Job struct {
	Grader Grader
	Roster *roster.Roster
	Dir    string

	Book      *gradebook.Book // nil if no marks go back to a site
	Overwrite bool            // the marks that are in Book already

	Waiting func() // is called if another run has the folder
	Done    func() // is called after each hand-in
}

// An Outcome is what a run has to tell.
type Outcome struct {
	class     *overview.Class
	results   map[origin]int // how many rows have one
	upload    *upload        // nil without a Book
	oldUpload bool           // an earlier run's is still there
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
	defer folder.ledger.close()

	kept, superseded := folder.others(j.Roster.Students)
	if err := errors.Join(j.checkComparable(kept), j.checkWritable(folder)); err != nil {
		return nil, err
	}
	graded, err := j.gradeAll(ctx, folder)
	if err != nil {
		return nil, err
	}
	if err := inParallel(ctx, kept, folder.refreshFeedback); err != nil {
		return nil, err
	}
	records := slices.Concat(graded, kept)
	outcome, err := j.publish(folder, records)
	if err != nil {
		return nil, err
	}
	return outcome, folder.finish(records, superseded)
}

// inParallel does the work for each item, and stops at the first error.
func inParallel[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // the spare one takes the core of an answer that waits
	for _, item := range items {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error { return work(groupCtx, item) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
