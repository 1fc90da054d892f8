package judge

import (
	"slices"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/space"
)

// arose reports whether a rule was seen to hold in a situation. Only the examples count: where many
// values are unusual, a mistake about one can look like the right behaviour for another. With no
// default for Attempts, Do seems to stop at just the errors that it should.
func (p *pass) arose(rule *planRule, situation *rules.Situation) bool {
	return slices.ContainsFunc(p.plan.cases, func(c testCase) bool {
		if !c.picked() {
			return false
		}
		play := p.play(c.point, 0)
		// If the rule did not hold, that is no sight of it, even though another rule was charged.
		return slices.ContainsFunc(play.Judged, situation.CountsIn) && p.check(rule, play) == nil
	})
}

// blockedBy names a failed rule only if its cause is one that keeps the situation from arising.
func (p *pass) blockedBy(rule *planRule, situation *rules.Situation) Verdict {
	verdict := blocked(rule, situation.Missing)
	blocker := p.firstCause(func(c cause) bool { return c.inTheWay })
	if blocker == nil {
		blocker = p.firstCause(func(c cause) bool { return slices.Contains(situation.Unless, c.Symptom) })
	}
	if blocker == nil {
		blocker = p.firstCause(func(c cause) bool { return c.signature != "" && p.stopsExample(c, rule) })
	}
	if blocker == nil {
		return verdict
	}
	if blocker.signature != "" {
		verdict.Message = "Do breaks down before this can be judged"
	}
	if slices.Contains(p.plan.selected, blocker.rule.ID) && p.lacking(blocker.rule) == "" {
		verdict.BlockedBy = blocker.rule.ID
	}
	return verdict
}

// stopsExample reports whether a breakdown came, or would have come, in one of a rule's examples.
func (p *pass) stopsExample(c cause, rule *planRule) bool {
	return slices.ContainsFunc(rule.Examples, func(example space.Point) bool {
		if value := p.avoided.in(example); value != nil {
			return value.Rule == c.rule.ID || example.Includes(c.point)
		}
		return c.basic
	})
}

// ToFix returns the ids of the rules not passed: stage by stage, first those that
// block others, then the other failed ones, then the blocked ones.
func (o Outcome) ToFix() []string {
	rank := func(v Verdict) int {
		rank := 3 * slices.Index(rules.Stages(), v.Rule.Stage)
		switch {
		case v.Status == Blocked:
			return rank + 2
		case slices.ContainsFunc(o.Verdicts, func(other Verdict) bool { return other.BlockedBy == v.Rule.ID }):
			return rank
		}
		return rank + 1
	}
	open := slices.DeleteFunc(slices.Clone(o.Verdicts), func(v Verdict) bool { return v.Status == Pass })
	slices.SortStableFunc(open, func(a, b Verdict) int { return rank(a) - rank(b) })
	ids := make([]string, len(open))
	for i, v := range open {
		ids[i] = v.Rule.ID
	}
	return ids
}

// Causes counts the separate things to mend. A rule that another blocks adds none.
func (o Outcome) Causes() int {
	count := 0
	reasons := map[string]bool{}
	for _, v := range o.Verdicts {
		switch {
		case v.Status == Fail && !v.SameCause:
			count++
		case v.Status == Blocked && v.BlockedBy == "":
			reasons[v.Message] = true
		}
	}
	return count + len(reasons)
}
