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
	facts    rules.Facts

	unsettled map[*evidence.Symptom]int // findings that wait for plays
}

// A trigger is enough to bring a symptom on.
type trigger struct {
	symptom *evidence.Symptom
	point   space.Point
}

func newPass(l *log) *pass { return &pass{log: l, unsettled: map[*evidence.Symptom]int{}} }

func (p *pass) judge() {
	// Nearly every answer gets through the basics, so the first batch is the whole plan.
	settled := p.complete(p.tryBasics) && p.complete(p.trySteadiness)
	if !settled {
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
		for _, rule := range p.plan.rules {
			if stage.Includes(rule.Stage) {
				p.apply(rule, stage)
			}
		}
	}
	// These are played as they are, with no way round what is broken.
	failing := p.take(p.build(rules.FirstExampleFailing), 0)
	refused := p.take(p.build(rules.FirstExampleRefused), 0)
	p.facts = rules.FactsOf(failing, refused)
}

func (p *pass) scenario(point space.Point) *built { return p.build(point.Over(p.plain)) }

func (p *pass) play(point space.Point, number int) *model.Play {
	return p.take(p.scenario(point), number)
}

// patience bounds what one check may ask for in a pass, in case its first request settles the rule.
const patience = 5000

// apply shows a rule's check the cases of a stage and, in the rule's own stage, those before it.
func (p *pass) apply(rule *planRule, stage rules.Stage) {
	asked := 0
	for _, c := range p.casesFor(rule, stage) {
		if rule.Stage != rules.Core && p.hasCause(rule, seenByItsRule) {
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

// casesFor returns what a rule's check sees in a stage, first the cases that are best to show.
func (p *pass) casesFor(rule *planRule, stage rules.Stage) []*testCase {
	var plain, own, picked, roundabout, covering []*testCase
	cases := p.openCases()
	for i := range cases {
		c := &cases[i]
		seen := c.stage == stage || rule.Stage == stage && stage.Includes(c.stage)
		switch {
		case !seen:
		case !c.picked():
			covering = append(covering, c)
		case c.point == space.Point{}:
			plain = append(plain, c)
		case c.roundabout:
			roundabout = append(roundabout, c)
		case slices.Contains(c.examples, rule.ID) && slices.Contains(rule.Examples, c.point):
			own = append(own, c)
		default:
			picked = append(picked, c)
		}
	}
	slices.SortFunc(own, func(a, b *testCase) int {
		return slices.Index(rule.Examples, a.point) - slices.Index(rule.Examples, b.point)
	})
	return slices.Concat(plain, own, picked, roundabout, covering)
}

func (p *pass) findClash(rule *planRule) {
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
