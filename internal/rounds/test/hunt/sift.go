package hunt

import (
	"context"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/test/lineup"
)

// mostSkips is how many subtests of one test are left out before all of it is.
const mostSkips = 100

// A failure is a run that did not pass on a right implementation.
type failure struct {
	play.SuiteRun
	right lineup.Right
	test  order.Test // as it was ordered, if the run ended in one
}

// An exclusion is a test, or some of its subtests, or TestMain's own checks, left out.
type exclusion struct {
	failure
	subtests []string
}

// sift leaves out what has failed already, and then whatever else fails, until every right implementation passes.
func (h *hunt) sift(ctx context.Context, failures []failure) error {
	if err := h.pare(ctx, h.rights[0], failures); err != nil {
		return err
	}
	rights := h.rights[1:]
	for {
		h.usual = 0
		runs, err := each(ctx, rights, h.tryRight)
		if err != nil {
			return err
		}
		for _, run := range runs {
			h.usual = max(h.usual, run.Cost)
		}
		failures = failed(runs)
		if len(failures) == 0 {
			return nil
		}
		for _, f := range failures {
			if err := h.pare(ctx, f.right, []failure{f}); err != nil {
				return err
			}
		}
		rights = h.rights
	}
}

func failed(runs []failure) []failure {
	return slices.DeleteFunc(runs, func(run failure) bool { return run.Ending == play.Passed })
}

func (h *hunt) tryRight(ctx context.Context, right lineup.Right) (failure, error) {
	run, err := h.run(ctx, h.fair, right.Member, runLimit)
	f := failure{SuiteRun: run, right: right}
	if err == nil && run.Ending != play.Passed && run.Test >= 0 {
		f.test = h.fair.Tests[run.Test]
	}
	return f, err
}

// pare acts on some failures, and goes on until the suite passes on one right implementation.
func (h *hunt) pare(ctx context.Context, right lineup.Right, failures []failure) error {
	for {
		for _, f := range failures {
			if err := h.act(ctx, f); err != nil {
				return err
			}
		}
		next, err := h.tryRight(ctx, right)
		if err != nil || next.Ending == play.Passed {
			return err
		}
		failures = []failure{next}
	}
}

// act changes the suite so that a failure does not happen again.
func (h *hunt) act(ctx context.Context, f failure) error {
	if f.Test == play.BeforeTests || f.Test == play.AfterTests && h.suite.Main == nil {
		first, _, _ := strings.Cut(strings.TrimSpace(f.Output), "\n")
		return submission.Broken("the suite %s outside any test, in init or TestMain, on a right implementation. %s",
			f.Ending, first)
	}
	if f.Test == play.AfterTests {
		if !h.fair.IgnoreMain {
			h.leftOut = append(h.leftOut, exclusion{failure: f})
		}
		h.fair.IgnoreMain = true
		return nil
	}
	place := slices.IndexFunc(h.fair.Tests, func(test order.Test) bool { return test.Index == f.test.Index })
	if place < 0 || h.fair.Tests[place].InBubble != f.test.InBubble {
		return nil // another failure has seen to it
	}
	realTime, err := h.needsRealTime(ctx, f)
	if err != nil {
		return err
	}
	if realTime {
		h.fair.Tests[place].InBubble = false
		return nil
	}
	h.exclude(f, place)
	return nil
}

// needsRealTime reports whether a test failed only for being put in a bubble.
func (h *hunt) needsRealTime(ctx context.Context, f failure) (bool, error) {
	outside := f.test
	outside.InBubble = false
	switch {
	case !f.test.InBubble:
		return false, nil
	case f.Ending != play.Failed: // it hung or crashed, so even a failed check is further than it got
		run, err := h.run(ctx, alone(outside), f.right.Member, runLimit)
		return run.Ending == play.Passed || run.Ending == play.Failed, err
	case f.right != h.rights[0]:
		return false, nil // it has passed in a bubble on the reference, and in real time might pass here by luck
	}
	return h.passesInRealTime(ctx, outside, f)
}

// passesInRealTime gives a second chance to a test that failed a check on fake time, on the reference.
// An exact clock has spoken against it, so it may hold up the mark only so long, however busy the machine is.
func (h *hunt) passesInRealTime(ctx context.Context, test order.Test, f failure) (bool, error) {
	if h.secondChances > secondChanceBudget {
		return false, nil
	}
	o := alone(test)
	o.Member = int(f.right.Member)
	run, err := h.runOnce(ctx, o, runLimit)
	h.secondChances += run.Cost
	if err == nil && run.Late && run.Output != f.Output {
		run, err = h.repeatQuietly(ctx, o, runLimit, run, fewTries)
	}
	return run.Ending == play.Passed, err
}

// exclude leaves out the subtests to blame or, if that does not help, their whole test.
func (h *hunt) exclude(f failure, place int) {
	test := &h.fair.Tests[place]
	skippingHelps := len(without(f.Subtests, f.test.Skip)) > 0
	if skippingHelps && len(test.Skip)+len(f.Subtests) <= mostSkips {
		fresh := without(f.Subtests, test.Skip) // another failure may have seen to some
		if len(fresh) > 0 {
			test.Skip = slices.Concat(test.Skip, fresh)
			h.leftOut = append(h.leftOut, exclusion{f, fresh})
		}
		return
	}
	isItsSubtest := func(e exclusion) bool { return e.subtests != nil && e.test.Index == test.Index }
	h.leftOut = slices.DeleteFunc(h.leftOut, isItsSubtest)
	h.leftOut = append(h.leftOut, exclusion{failure: f})
	h.fair.Tests = slices.Delete(h.fair.Tests, place, place+1)
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}
