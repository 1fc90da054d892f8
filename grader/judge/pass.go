package judge

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/space"
)

// A pass is one go at judging, with what has been played so far.
type pass struct {
	*log
	plain    space.Point // what stands in for the plain scenario, if that one is broken
	causes   []cause
	triggers []trigger
	avoided  avoided
	cases    []testCase // those of the plan that are not avoided; nil if out of date
	skipped  []Skip

	unsettled map[*evidence.Symptom]int // findings that wait for plays
}

// A cause is a mistake, shown in a plain scenario, and the rule that it costs.
type cause struct {
	*evidence.Finding
	rule      *rules.Rule
	point     space.Point
	setting   *space.Value // made another rule's symptom this rule's
	signature string       // of a breakdown
	basic     bool         // it broke a basic step
	inTheWay  bool         // and there was no way round
}

// A trigger is enough to bring a symptom on.
type trigger struct {
	symptom *evidence.Symptom
	point   space.Point
}

func newPass(l *log) *pass { return &pass{log: l, unsettled: map[*evidence.Symptom]int{}} }

func (p *pass) judge() {
	// Nearly every answer gets through the basics, so the first batch is the whole plan.
	if settled := p.complete(p.tryBasics) && p.complete(p.trySteadiness); !settled {
		if len(p.played) == 0 {
			p.trySteadiness()
			for _, c := range p.plan.cases {
				p.play(c.point, 0)
			}
		}
		return
	}
	for _, stage := range p.plan.stages {
		p.findBreakdowns(stage)
		for i, rule := range p.plan.rules {
			if stage.Includes(rule.Stage) {
				p.apply(&p.plan.rules[i], stage)
			}
		}
	}
}

func (p *pass) scenario(point space.Point) *built { return p.build(point.Over(p.plain)) }

func (p *pass) play(point space.Point, number int) *model.Play {
	return p.take(p.scenario(point), number)
}

// patience bounds what one check may ask for in a pass, in case its first request settles the rule.
const patience = 5000

// apply shows a rule's check the cases of a stage and, in the rule's own stage, those before it.
func (p *pass) apply(rule *rules.Rule, stage rules.Stage) {
	asked := 0
	for _, c := range p.casesFor(rule, stage) {
		if rule.Stage != rules.Core && p.causeOf(rule) != nil {
			return // only the symptoms of core rules can still be another's fault
		}
		if p.avoided.holds(c.point) {
			continue
		}
		play := p.take(c.built, 0)
		before := p.missed
		found := p.check(rule, play)
		asked += p.missed - before
		if asked > patience {
			return
		}
		if found != nil {
			p.explain(rule, *c, found)
		}
	}
	if rule.FindsRaces && rule.Stage == stage {
		p.findClash(rule)
	}
}

// casesFor puts the plain scenario and the rule's own examples first, as they are the best to show.
func (p *pass) casesFor(rule *rules.Rule, stage rules.Stage) []*testCase {
	var first, picked, covering []*testCase
	cases := p.openCases()
	for i := range cases {
		c := &cases[i]
		switch {
		case c.stage != stage && (rule.Stage != stage || !stage.Includes(c.stage)):
		case c.point == space.Point{}:
			first = slices.Insert(first, 0, c)
		case slices.Contains(c.examples, rule.ID):
			first = append(first, c)
		case c.picked():
			picked = append(picked, c)
		default:
			covering = append(covering, c)
		}
	}
	return slices.Concat(first, picked, covering)
}

func (p *pass) findClash(rule *rules.Rule) {
	stallsAlone := p.causeLike(&rules.Breakdown{Signature: rules.Stalled}) != nil
	for _, play := range p.played {
		if found := rules.ClashIn(play); found != nil && (play.Raced || !stallsAlone) {
			p.charge(cause{Finding: found, rule: rule})
			return
		}
	}
}

func (p *pass) charge(c cause) {
	p.causes = append(p.causes, c)
	if c.rule.Encloses {
		p.avoidRule(c.rule)
	}
}

// causeOf returns the first cause that a rule is charged with, or nil.
func (p *pass) causeOf(rule *rules.Rule) *cause {
	for i, c := range p.causes {
		if c.rule.ID == rule.ID {
			return &p.causes[i]
		}
	}
	return nil
}
