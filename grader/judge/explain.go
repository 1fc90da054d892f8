package judge

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/space"
)

// mostUnsettled bounds the findings of one kind that are shrunk at a time, as one trigger may explain them all.
const mostUnsettled = 3

// explain finds out whose fault a finding of a rule's check is.
func (p *pass) explain(seenBy *planRule, c testCase, found *evidence.Finding) {
	symptom := found.Symptom
	if symptom.Whole {
		p.charge(cause{Finding: found, rule: seenBy, point: c.point})
		return
	}
	in := inquiry{
		seek: func(play *model.Play) *evidence.Finding {
			if again := p.check(seenBy, play); again != nil && again.Symptom == symptom {
				return again
			}
			return nil
		},
		decides: func(value *space.Value) bool { return p.answersFor(value, seenBy, symptom) != nil },
	}
	var small shrunk
	settled := p.complete(func() {
		if p.isNews(seenBy, c, found, in) {
			small = p.shrink(c.point, found, in)
		}
	})
	if !settled {
		p.unsettled[symptom]++
	} else if small.found != nil {
		p.triggers = append(p.triggers, trigger{symptom, small.point})
		p.attribute(seenBy, small)
	}
}

// isNews reports whether a finding could come of a mistake that is not known yet.
func (p *pass) isNews(seenBy *planRule, c testCase, found *evidence.Finding, in inquiry) bool {
	symptom := found.Symptom
	var suspects []*space.Value
	for _, value := range c.point.Values() {
		if rule := p.answersFor(value, seenBy, symptom); rule != nil && !p.hasCause(rule, seenByAnother) {
			suspects = append(suspects, value)
		}
	}
	known := p.shownBy(seenBy, symptom) || p.triggered(symptom, c.point)
	if !known {
		return p.unsettled[symptom] < mostUnsettled && (len(suspects) > 0 || !p.hasCause(seenBy, seenByItsRule))
	}
	// An example is looked into all the same: its own mistake may hide behind a known one.
	return c.picked() && slices.ContainsFunc(suspects, func(value *space.Value) bool {
		if !askTheSame(p.scenario(c.point).Scenario, p.scenario(c.point.Without(value)).Scenario) {
			return false
		}
		_, proof := p.tryWithout(c.point, value, in)
		return proof == proofByTwin
	})
}

// shownBy reports whether a rule has been charged with this very symptom.
func (p *pass) shownBy(rule *planRule, symptom *evidence.Symptom) bool {
	return p.firstCause(func(c cause) bool { return c.rule == rule && c.Symptom == symptom }) != nil
}

func (p *pass) triggered(symptom *evidence.Symptom, point space.Point) bool {
	return slices.ContainsFunc(p.triggers, func(t trigger) bool {
		return t.symptom == symptom && point.Includes(t.point)
	})
}

// answersFor returns the rule to charge if a symptom needs this value, or nil if that changes nothing.
func (p *pass) answersFor(value *space.Value, seenBy *planRule, symptom *evidence.Symptom) *planRule {
	owner := p.plan.byID[value.Rule]
	laterStage := seenBy.Stage == rules.Core && owner.Stage != rules.Core
	switch {
	case owner == seenBy:
		return nil
	case laterStage && symptom.InLaterStages != "":
		return p.plan.byID[symptom.InLaterStages]
	case laterStage, owner.Encloses && owner.Stage == seenBy.Stage:
		return owner
	case slices.Contains(symptom.YieldsTo, owner.ID):
		return owner
	}
	return nil
}

// attribute charges the latest rule that answers for a part of the trigger, or else the one that saw the symptom.
func (p *pass) attribute(seenBy *planRule, small shrunk) {
	symptom := small.found.Symptom
	// If the answer is known to go wrong in this way, it takes good proof to blame another rule for it.
	known := p.firstCause(func(c cause) bool { return c.Symptom.Akin(symptom) }) != nil
	needed := noLegalControl
	if known {
		needed = proofByTwin
	}
	charged := cause{Finding: small.found, rule: seenBy, point: small.point}
	doubtful := false
	for _, value := range small.point.Values() {
		rule := p.answersFor(value, seenBy, symptom)
		switch {
		case rule == nil:
		case p.shownBy(rule, symptom):
			return
		case small.proof[value] < needed:
			doubtful = true
		case charged.setting == nil || rule.place >= charged.rule.place:
			charged.rule = rule
			charged.setting = value
		}
	}
	// A core rule does not answer for what a known mistake does once the context ends.
	if known && charged.setting != nil && charged.rule.Stage == rules.Core && small.point[space.Ending] != nil {
		return
	}
	if charged.setting != nil || !known || !doubtful {
		p.charge(charged)
	}
}
