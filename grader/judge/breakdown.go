package judge

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/space"
)

// mostLost is how many processes the cases that only cover pairs may cost, for crashes that are already known.
const mostLost = 6

// findBreakdowns charges each crash or hang in a stage to the rule that owns its trigger.
func (p *pass) findBreakdowns(stage rules.Stage) {
	waiting := 0
	for _, planned := range p.plan.cases {
		if planned.stage != stage {
			continue
		}
		c, skipped := p.open(planned)
		if skipped != "" {
			continue
		}
		broken := rules.BreakdownOf(p.take(c.built, 0))
		if broken == nil || !c.picked() && waiting >= mostUnsettled {
			continue
		}
		if !p.complete(func() { p.explainBreakdown(c, broken) }) {
			waiting++
		}
	}
}

// causeLike returns the cause that broke in the same way, or nil.
func (p *pass) causeLike(broken *rules.Breakdown) *cause {
	return p.firstCause(func(c cause) bool { return c.signature == broken.Signature })
}

func (p *pass) explainBreakdown(c testCase, broken *rules.Breakdown) {
	known := p.causeLike(broken)
	if known != nil && broken.Fatal {
		p.spare(c)
		return
	}
	if known != nil && known.basic {
		return
	}

	byFinding := map[*evidence.Finding]*rules.Breakdown{broken.Finding: broken}
	seek := func(play *model.Play) *evidence.Finding {
		again := rules.BreakdownOf(play)
		if again == nil || again.Signature != broken.Signature {
			return nil
		}
		byFinding[again.Finding] = again
		return again.Finding
	}
	always := func(*space.Value) bool { return true }
	var small shrunk
	if !p.complete(func() { small = p.shrink(c.point, broken.Finding, inquiry{seek, always}) }) {
		return
	}

	rule := p.ownerOfBreakdown(small, byFinding[small.found])
	// The ways in which a context ends belong to several rules, but what breaks down then is one mistake.
	sameEnd := known != nil && known.point[space.Ending] != nil && small.point[space.Ending] != nil
	if known == nil || !sameEnd && small.provenFor(rule, proofByAbsence) {
		p.charge(cause{
			Finding: small.found, rule: rule, point: small.point, signature: broken.Signature, fatal: broken.Fatal,
		})
	}
	p.avoidTrigger(small.point)
	if broken.Fatal && rule.Stage != rules.Core {
		p.avoidRule(rule)
	}
}

// ownerOfBreakdown is the latest rule that owns a part of the trigger.
func (p *pass) ownerOfBreakdown(small shrunk, broken *rules.Breakdown) *planRule {
	fallback := p.plan.byID[broken.Rule]
	var owner *planRule
	for _, value := range small.point.Values() {
		rule := p.plan.byID[value.Rule]
		if rule.Stage == rules.Core && small.proof[value] < proofByAbsence && len(small.proof) > 1 {
			continue // it only keeps the scenario legal
		}
		if owner == nil || rule.outranks(owner) {
			owner = rule
		}
	}
	if owner == nil || !owner.Stage.Includes(fallback.Stage) {
		return fallback
	}
	return owner
}

// outranks prefers the later rule. But within a stage, what surrounds Do can make anything seem to go wrong.
func (r *planRule) outranks(other *planRule) bool {
	if r.Stage == other.Stage && r.Encloses != other.Encloses {
		return r.Encloses
	}
	return r.place > other.place
}

// spare keeps a known crash from costing one process after another.
func (p *pass) spare(c testCase) {
	p.avoidTrigger(c.point)
	if !c.picked() {
		p.avoided.lost++
		return
	}
	for _, value := range c.point.Values() {
		if rule := p.plan.byID[value.Rule]; rule.Stage != rules.Core && slices.Contains(c.examples, rule.ID) {
			p.avoidRule(rule)
		}
	}
}
