package hunt

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/rounds/test/lineup"
	"example.com/retrykata/internal/rounds/test/suite"
)

// mostHunts is how often the sifting starts again because a control has failed.
const mostHunts = 4

// An Outcome is what a suite came to.
type Outcome struct {
	Unfair   []Unfair
	Catches  map[lineup.Member]Catch
	RealTime []string // fair tests that did not work on fake time
	Asserts  bool     // some fair test does; otherwise nothing is a catch
	Erratic  bool     // more and more tests kept failing by chance, so no catch counts
}

type hunt struct {
	suite  *suite.Suite
	runner Runner
	rights []lineup.Right

	fair    order.Order // what is left of the suite
	leftOut []exclusion
	usual   time.Duration // the most that it costs on a right implementation

	secondChances time.Duration // what they have cost
	spent         atomic.Int64  // a time.Duration
	feelsLoad     atomic.Bool   // a late machine has been seen to fail one of its tests
}

// Judge returns a *submission.Fault if the suite cannot be judged at all. Any other error is the machine's.
func Judge(
	ctx context.Context, s *suite.Suite, runner Runner, rights []lineup.Right, faults []lineup.Fault,
) (Outcome, error) {
	h := &hunt{suite: s, runner: runner, rights: rights}
	for i, test := range s.Tests {
		h.fair.Tests = append(h.fair.Tests, order.Test{Index: i, InBubble: !test.MakesBubble})
	}
	catches, settled, err := h.siftAndCatch(ctx, faults)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Catches: catches, Asserts: h.fairAsserts(), Erratic: !settled}
	for _, test := range h.fair.Tests {
		own := s.Tests[test.Index]
		if !test.InBubble && !own.MakesBubble {
			outcome.RealTime = append(outcome.RealTime, own.Name)
		}
	}
	outcome.Unfair, err = h.explain(ctx)
	return outcome, err
}

func (h *hunt) siftAndCatch(
	ctx context.Context, faults []lineup.Fault,
) (catches map[lineup.Member]Catch, settled bool, err error) {
	var failedControls []failure
	for range mostHunts {
		if err := h.sift(ctx, failedControls); err != nil {
			return nil, false, err
		}
		if !h.fairAsserts() {
			return nil, true, nil
		}
		catches, failedControls, err = h.catch(ctx, faults)
		if err != nil || len(failedControls) == 0 {
			return catches, true, err
		}
	}
	return nil, false, nil
}

func (h *hunt) fairAsserts() bool {
	if h.suite.Main != nil && h.suite.Main.Asserts && !h.fair.IgnoreMain && len(h.fair.Tests) > 0 {
		return true
	}
	return slices.ContainsFunc(h.fair.Tests, func(test order.Test) bool { return h.suite.Tests[test.Index].Asserts })
}

// nameAt returns the name of the test at a place in an order.
func (h *hunt) nameAt(o order.Order, place int) string {
	switch {
	case place >= 0:
		return h.suite.Tests[o.Tests[place].Index].Name
	case h.suite.Main != nil:
		return h.suite.Main.Name
	}
	return "init"
}
