package rules

import (
	"cmp"
	"strings"

	"example.com/retrykata/grader/scenario"
)

// A trial takes one rule through its cases in order, smallest first.
type trial struct {
	rule    Rule
	open    []*hearing
	finding *finding // the first failure or else the first unmet case
}

// advance judges the cases that have been played.
func (t *trial) advance(played *record) {
	if lacks := played.lacks & t.rule.needs; lacks != 0 {
		t.open, t.finding = nil, lacking(lacks)
	}
	for len(t.open) > 0 && len(played.missing(t.open[0])) == 0 {
		next := t.open[0]
		switch found := next.judge(played.plays(next)); {
		case found == nil || found.unmet:
			t.open, t.finding = t.open[1:], cmp.Or(t.finding, found)
		case next.appeal != nil:
			t.open = append([]*hearing{next.appeal}, t.open[1:]...)
		default:
			t.open, t.finding = nil, found
		}
	}
}

func lacking(lacks scenario.Feature) *finding {
	if lacks == scenario.Wrap {
		return unmet("there is no " + scenario.WrapSignature)
	}
	return unmet("Policy has no field " + strings.Join(lacks.Declarations(), " and no field "))
}

func (t *trial) verdict() Verdict {
	switch found := t.finding; {
	case found == nil:
		return Verdict{Rule: t.rule, Status: Pass}
	case found.unmet:
		return Verdict{Rule: t.rule, Status: Blocked, Message: found.message}
	default:
		return Verdict{Rule: t.rule, Status: Fail, Message: found.message, Hint: cmp.Or(found.hint, t.rule.Hints[0]), Evidence: found.evidence()}
	}
}
