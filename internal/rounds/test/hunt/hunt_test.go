package hunt

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/test/lineup"
	"example.com/retrykata/internal/rounds/test/suite"
)

const (
	reference = iota
	wrapper
	fault
	otherFault
)

// A moment is all that a fake test may go by.
type moment struct {
	order.Test
	member int
	place  int // in the order
	run    int // how many came before
	again  int // how many came before on this member
}

type fakeTest func(moment) play.SuiteRun

func failsIf(condition func(moment) bool) fakeTest {
	return func(m moment) play.SuiteRun {
		if condition(m) {
			return play.SuiteRun{Ending: play.Failed}
		}
		return play.SuiteRun{Ending: play.Passed}
	}
}

func failsOn(members ...int) fakeTest {
	return failsIf(func(m moment) bool { return slices.Contains(members, m.member) })
}

var needsRealTime = failsIf(func(m moment) bool { return m.InBubble || m.member == fault })

// lateIf has the machine fail a test that runs in real time.
func lateIf(test fakeTest, condition func(moment) bool) fakeTest {
	return func(m moment) play.SuiteRun {
		if condition(m) {
			return play.SuiteRun{Ending: play.Failed, Output: "too slow", Late: true, OnRealTime: true}
		}
		return test(m)
	}
}

// judgeFakes names the tests A, B and so on.
func judgeFakes(t *testing.T, tests ...fakeTest) (Outcome, error) {
	s := &suite.Suite{}
	for i := range tests {
		s.Tests = append(s.Tests, suite.Test{Name: string(rune('A' + i)), Asserts: true})
	}
	var mu sync.Mutex
	runs := 0
	byMember := map[int]int{}
	runner := func(_ context.Context, o order.Order, _ time.Duration) (play.SuiteRun, error) {
		mu.Lock()
		defer mu.Unlock()
		now := moment{member: o.Member, run: runs, again: byMember[o.Member]}
		runs++
		byMember[o.Member]++
		for place, test := range o.Tests {
			now.Test = test
			now.place = place
			run := tests[test.Index](now)
			if run.Ending != play.Passed {
				run.Test = place
				return run, nil
			}
		}
		return play.SuiteRun{Ending: play.Passed}, nil
	}
	rights := []lineup.Right{{Member: reference}, {Member: wrapper, Freedom: "wraps", Instead: "does not wrap"}}
	return Judge(t.Context(), s, runner, rights, []lineup.Fault{{Member: fault}, {Member: otherFault}})
}

func TestJudge(t *testing.T) {
	for name, test := range map[string]struct {
		tests    []fakeTest
		caughtBy string // the first fault
		unfair   []string
	}{
		"a fair catch": {tests: []fakeTest{failsOn(), failsOn(fault)}, caughtBy: "B"},
		"an unfair test is left out, and the rest count": {
			tests: []fakeTest{failsOn(wrapper, fault), failsOn(fault)}, caughtBy: "B",
			unfair: []string{"A: it fails on a right implementation that wraps"},
		},
		"it forbids what the reference does": {
			tests:  []fakeTest{failsOn(reference, fault)},
			unfair: []string{"A: it fails on a right implementation that does not wrap"},
		},
		"it always fails": {
			tests:  []fakeTest{failsOn(reference, wrapper, fault)},
			unfair: []string{"A: " + failsEverywhere},
		},
		"a catch that does not repeat": {
			tests: []fakeTest{failsIf(func(m moment) bool { return m.member == fault && m.again == 0 })},
		},
		"luck on one fault raises the bar for another": {
			tests: []fakeTest{failsIf(func(m moment) bool {
				return m.member == otherFault && m.again == 0 || m.member == fault && m.again < repeats
			})},
		},
		"it fails once the right ones have had their turn": {
			tests:  []fakeTest{failsIf(func(m moment) bool { return m.run >= 2 })},
			unfair: []string{"A: " + failsEverywhere},
		},
		"it fails by luck, and then whenever it is alone": {
			tests: []fakeTest{failsOn(), failsIf(func(m moment) bool {
				return m.place == 0 || m.member == fault && m.again == 0
			})},
		},
		"a fair test that needs the one before it": {
			tests:    []fakeTest{failsOn(), failsIf(func(m moment) bool { return m.place == 0 || m.member == fault })},
			caughtBy: "B",
		},
		"a fair test that needs real time": {
			tests: []fakeTest{needsRealTime}, caughtBy: "A",
		},
		"load does not make a test unfair": {
			tests:    []fakeTest{lateIf(failsOn(fault), func(m moment) bool { return m.again < manyTries })},
			caughtBy: "A",
		},
		"nor hide that it needs real time": {
			tests:    []fakeTest{lateIf(needsRealTime, func(m moment) bool { return m.run == 1 })},
			caughtBy: "A",
		},
		"nor excuse an unfair one": {
			tests:  []fakeTest{lateIf(failsOn(wrapper, fault), func(m moment) bool { return m.again%2 == 0 })},
			unfair: []string{"A: it fails on a right implementation that wraps"},
		},
		"nor catch a fault, though it comes only after the sifting": {
			tests: []fakeTest{lateIf(failsOn(), func(m moment) bool {
				return m.member == fault && m.again < repeats+1 || m.member == wrapper && m.again == 2
			})},
		},
		"a catch stands under load that never fails the test on right code": {
			tests:    []fakeTest{lateIf(failsOn(), func(m moment) bool { return m.member == fault })},
			caughtBy: "A",
		},
		"a test on fake time is unfair however late the machine is": {
			tests:  []fakeTest{func(moment) play.SuiteRun { return play.SuiteRun{Ending: play.Failed, Late: true} }},
			unfair: []string{"A: " + failsEverywhere},
		},
		"and so is one that fails on an exact clock first": {
			tests:  []fakeTest{lateIf(failsOn(reference, wrapper), func(m moment) bool { return !m.InBubble })},
			unfair: []string{"A: " + failsEverywhere},
		},
		"load that comes once a test is known to be unfair only hides the cause": {
			tests:  []fakeTest{lateIf(failsOn(wrapper), func(m moment) bool { return m.run > 4 })},
			unfair: []string{"A: it fails on a right implementation"},
		},
		"only the unfair subtest is left out": {
			tests: []fakeTest{func(m moment) play.SuiteRun {
				if m.member == wrapper && !slices.Contains(m.Skip, "A/bare") {
					return play.SuiteRun{Ending: play.Failed, Subtests: []string{"A/bare"}}
				}
				return failsOn(fault)(m)
			}},
			caughtBy: "A", unfair: []string{"A/bare: it fails on a right implementation that wraps"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			outcome, err := judgeFakes(t, test.tests...)
			require.NoError(t, err)
			catch := outcome.Catches[fault]
			if catch.ByLuck {
				catch.Test = ""
			}
			assert.Equal(t, test.caughtBy, catch.Test)
			var unfair []string
			for _, u := range outcome.Unfair {
				unfair = append(unfair, u.Name+": "+u.Why)
			}
			assert.Equal(t, test.unfair, unfair)
		})
	}
}

func TestAMachineThatIsAlwaysLateGivesNoMark(t *testing.T) {
	_, err := judgeFakes(t, failsOn(fault), lateIf(failsOn(), func(moment) bool { return true }))
	require.ErrorIs(t, err, errBusy)
	assert.ErrorContains(t, err, "whenever B failed")
	assert.NotErrorAs(t, err, new(*submission.Fault))
}

func TestManyWrongTestsDoNotUseUpTheBudget(t *testing.T) {
	wrong := func(m moment) play.SuiteRun {
		if m.InBubble {
			return play.SuiteRun{Ending: play.Failed}
		}
		return play.SuiteRun{Ending: play.Failed, Cost: 2 * time.Second}
	}
	outcome, err := judgeFakes(t, append(slices.Repeat([]fakeTest{wrong}, 200), failsOn(fault))...)
	require.NoError(t, err)
	assert.Len(t, outcome.Unfair, 200)
	assert.Contains(t, outcome.Catches, lineup.Member(fault))
}

func TestASuiteThatUsesUpTheBudgetIsRefused(t *testing.T) {
	_, err := judgeFakes(t, func(moment) play.SuiteRun { return play.SuiteRun{Ending: play.Spun, Cost: budget + 1} })
	var refusal *submission.Fault
	require.ErrorAs(t, err, &refusal)
	assert.Contains(t, refusal.Error(), "make them quicker")
}
