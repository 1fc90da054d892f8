package hunt

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/rounds/test/lineup"
)

// A fault is caught if the suite fails on it in every one of some runs. A suite that fails at random
// must also pass on every right implementation, and then never be seen to pass on a fault after failing
// on it. If it is seen to, luck is about, and each catch must hold for many more runs.
const (
	repeats     = 3
	moreRepeats = 7
	controls    = 4 // runs on right implementations among those on faults, so that order tells nothing
)

// A Catch is the test that failed on a fault.
type Catch struct {
	Test   string
	Ending play.Ending
	ByLuck bool // it did not fail on every run, and so does not count
}

// A job is a fault to try, or else a control.
type job struct {
	member  lineup.Member
	control *lineup.Right
}

type jobResult struct {
	catch   *Catch
	control failure
}

// A search is one go through the faults, with the fair tests as they stand.
type search struct {
	*hunt
	catches map[lineup.Member]Catch

	// standsAlone says, for each fair test, whether it passes on the reference with no other before it.
	standsAlone []func() (bool, error)
}

// catch also returns the controls that failed. If any did, the catches mean nothing.
func (h *hunt) catch(ctx context.Context, faults []lineup.Fault) (map[lineup.Member]Catch, []failure, error) {
	feltLoad := h.feelsLoad.Load()
	s := h.newSearch(ctx)
	failedControls, err := s.tryAll(ctx, faults)
	if err == nil && len(failedControls) == 0 && h.feelsLoad.Load() != feltLoad {
		return h.catch(ctx, faults) // failures on a late machine were trusted, and should not have been
	}
	return s.catches, failedControls, err
}

func (h *hunt) newSearch(ctx context.Context) *search {
	s := &search{hunt: h, catches: map[lineup.Member]Catch{}}
	for _, test := range h.fair.Tests {
		s.standsAlone = append(s.standsAlone, sync.OnceValues(func() (bool, error) {
			run, err := h.run(ctx, alone(test), h.rights[0].Member, runLimit)
			return run.Ending == play.Passed, err
		}))
	}
	return s
}

func (s *search) tryAll(ctx context.Context, faults []lineup.Fault) (failedControls []failure, err error) {
	var members []lineup.Member
	for _, fault := range faults {
		members = append(members, fault.Member)
	}
	failedControls, err = s.tryFaults(ctx, members, repeats)
	if err != nil || len(failedControls) > 0 {
		return failedControls, err
	}
	steady := slices.DeleteFunc(members, func(member lineup.Member) bool {
		catch, found := s.catches[member]
		return !found || catch.ByLuck
	})
	if len(steady) == len(s.catches) {
		return nil, nil
	}
	return s.tryFaults(ctx, steady, moreRepeats)
}

func (s *search) tryFaults(ctx context.Context, members []lineup.Member, runs int) ([]failure, error) {
	jobs := s.withControls(members)
	results, err := each(ctx, jobs, func(ctx context.Context, j job) (r jobResult, err error) {
		if j.control != nil {
			r.control, err = s.tryRight(ctx, *j.control)
		} else {
			r.catch, err = s.tryFault(ctx, j.member, runs)
		}
		return r, err
	})
	if err != nil {
		return nil, err
	}
	var controlRuns []failure
	for i, r := range results {
		member := jobs[i].member
		earlier, wasCaught := s.catches[member]
		switch {
		case jobs[i].control != nil:
			controlRuns = append(controlRuns, r.control)
		case r.catch != nil:
			s.catches[member] = *r.catch
		case wasCaught:
			earlier.ByLuck = true
			s.catches[member] = earlier
		}
	}
	return failed(controlRuns), nil
}

// withControls shuffles the faults, and spreads controls evenly among them, the last at the very end.
func (h *hunt) withControls(members []lineup.Member) []job {
	var jobs []job
	shuffled := rand.Perm(len(members))
	for i := range controls {
		from := i * len(members) / controls
		to := (i + 1) * len(members) / controls
		for _, place := range shuffled[from:to] {
			jobs = append(jobs, job{member: members[place]})
		}
		jobs = append(jobs, job{control: &h.rights[i%len(h.rights)]})
	}
	return jobs
}

// tryFault returns nil if the suite passes at the first try.
func (s *search) tryFault(ctx context.Context, member lineup.Member, runs int) (*Catch, error) {
	first, err := s.run(ctx, s.fair, member, s.faultLimit())
	if err != nil || first.Ending == play.Passed {
		return nil, err
	}
	catch := &Catch{Test: s.nameAt(s.fair, first.Test), Ending: first.Ending}
	if len(first.Subtests) > 0 {
		catch.Test = first.Subtests[0]
	}

	// The test that failed is quicker to repeat than all before it.
	repeated, err := s.alwaysFailsAlone(ctx, first.Test, member, runs-1)
	if err == nil && !repeated {
		repeated, err = s.alwaysFails(ctx, s.fair, member, moreRepeats)
	}
	catch.ByLuck = !repeated
	return catch, err
}

func (s *search) alwaysFailsAlone(ctx context.Context, place int, member lineup.Member, runs int) (bool, error) {
	if place < 0 {
		return false, nil // it was no test that failed
	}
	stands, err := s.standsAlone[place]()
	if err != nil || !stands {
		return false, err
	}
	return s.alwaysFails(ctx, alone(s.fair.Tests[place]), member, runs)
}

// faultLimit is far enough above what the suite usually takes that only a fault can be the cause.
func (h *hunt) faultLimit() time.Duration { return 4*h.usual + time.Second }

func (h *hunt) alwaysFails(ctx context.Context, o order.Order, member lineup.Member, runs int) (bool, error) {
	for range runs {
		run, err := h.run(ctx, o, member, h.faultLimit())
		if err != nil || run.Ending == play.Passed {
			return false, err
		}
	}
	return true, nil
}
