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

// catch also returns what failed on a right implementation meanwhile. If anything did, the catches mean nothing.
func (h *hunt) catch(ctx context.Context, faults []lineup.Fault) (map[lineup.Member]Catch, []failure, error) {
	var members []lineup.Member
	for _, fault := range faults {
		members = append(members, fault.Member)
	}
	h.standing.Clear() // subtests may have been left out since
	catches := map[lineup.Member]Catch{}
	late, err := h.tryFaults(ctx, members, repeats, catches)
	if err != nil || len(late) > 0 {
		return nil, late, err
	}
	caught := slices.DeleteFunc(members, func(member lineup.Member) bool {
		catch, found := catches[member]
		return !found || catch.ByLuck
	})
	if len(caught) < len(catches) {
		late, err = h.tryFaults(ctx, caught, moreRepeats, catches)
	}
	return catches, late, err
}

func (h *hunt) tryFaults(
	ctx context.Context, members []lineup.Member, runs int, catches map[lineup.Member]Catch,
) (late []failure, err error) {
	jobs := h.withControls(members)
	results, err := each(ctx, jobs, func(ctx context.Context, j job) (r jobResult, err error) {
		if j.control != nil {
			r.control, err = h.tryRight(ctx, *j.control)
		} else {
			r.catch, err = h.tryFault(ctx, j.member, runs)
		}
		return r, err
	})
	if err != nil {
		return nil, err
	}
	for i, r := range results {
		earlier, wasCaught := catches[jobs[i].member]
		switch {
		case jobs[i].control != nil:
			late = append(late, r.control)
		case r.catch != nil:
			catches[jobs[i].member] = *r.catch
		case wasCaught:
			earlier.ByLuck = true
			catches[jobs[i].member] = earlier
		}
	}
	return failed(late), nil
}

// withControls shuffles the faults, and spreads controls evenly among them, the last at the very end.
func (h *hunt) withControls(members []lineup.Member) []job {
	var jobs []job
	shuffled := rand.Perm(len(members))
	for i := range controls {
		for _, place := range shuffled[i*len(members)/controls : (i+1)*len(members)/controls] {
			jobs = append(jobs, job{member: members[place]})
		}
		jobs = append(jobs, job{control: &h.rights[i%len(h.rights)]})
	}
	return jobs
}

// tryFault returns nil if the suite passes at the first try.
func (h *hunt) tryFault(ctx context.Context, member lineup.Member, runs int) (*Catch, error) {
	first, err := h.run(ctx, h.fair, member, h.faultLimit())
	if err != nil || first.Ending == play.Passed {
		return nil, err
	}
	catch := &Catch{Test: h.nameAt(h.fair, first.Test), Ending: first.Ending}
	if len(first.Subtests) > 0 {
		catch.Test = first.Subtests[0]
	}

	// The test that failed is quicker to repeat than all before it, if it can stand alone.
	if first.Test >= 0 {
		test := h.fair.Tests[first.Test]
		repeated, err := h.standsAlone(ctx, test)
		if repeated {
			repeated, err = h.alwaysFails(ctx, alone(test), member, runs-1)
		}
		if repeated || err != nil {
			return catch, err
		}
	}
	repeated, err := h.alwaysFails(ctx, h.fair, member, moreRepeats)
	catch.ByLuck = !repeated
	return catch, err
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

// standsAlone reports whether a test passes on the reference with no other test before it.
func (h *hunt) standsAlone(ctx context.Context, test order.Test) (bool, error) {
	known, _ := h.standing.LoadOrStore(test.Index, sync.OnceValues(func() (bool, error) {
		run, err := h.run(ctx, alone(test), h.rights[0].Member, runLimit)
		return run.Ending == play.Passed, err
	}))
	return known.(func() (bool, error))()
}
