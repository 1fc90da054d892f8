package judge

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/space"
)

// A cause is a mistake, shown in a plain scenario, and the rule that it costs.
type cause struct {
	*evidence.Finding
	rule      *planRule
	point     space.Point
	setting   *space.Value // made another rule's symptom this rule's
	signature string       // of a breakdown
	fatal     bool         // it costs a process
	basic     bool         // it broke a basic step
	inTheWay  bool         // and there was no way round
}

// A rank says how well a cause serves to show that its rule failed. The least is the best.
type rank int

const (
	blocksOthers rank = iota
	seenByItsRule
	seenByAnother
	oddCrash // such as == on an uncomparable error, where a wrapped one teaches more
)

func (c *cause) rank() rank {
	switch {
	case c.basic || c.fatal:
		return blocksOthers
	case c.signature != "":
		return oddCrash
	case c.setting != nil:
		return seenByAnother
	}
	return seenByItsRule
}

// causeOf returns the best cause that a rule is charged with, or nil.
func (p *pass) causeOf(rule *planRule) (best *cause) {
	for i := range p.causes {
		if c := &p.causes[i]; c.rule == rule && (best == nil || c.rank() < best.rank()) {
			best = c
		}
	}
	return best
}

// hasCause reports whether a rule has a cause of this rank or better, so that another would change nothing.
func (p *pass) hasCause(rule *planRule, worst rank) bool {
	c := p.causeOf(rule)
	return c != nil && c.rank() <= worst
}

func (p *pass) firstCause(fits func(cause) bool) *cause {
	if i := slices.IndexFunc(p.causes, fits); i >= 0 {
		return &p.causes[i]
	}
	return nil
}
