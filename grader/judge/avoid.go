package judge

import (
	"slices"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// avoided is what other rules are judged without, so that one cause is charged once.
type avoided struct {
	triggers []space.Point
	rules    []string                       // all the values that these own
	steps    []func(scenario.Scenario) bool // basic steps that cost a process
	lost     int                            // processes, to known crashes in cases that only cover pairs
}

// in returns a value of the point that is avoided, or nil.
func (a *avoided) in(point space.Point) *space.Value {
	if len(a.rules) > 0 {
		for _, value := range point {
			if value != nil && slices.Contains(a.rules, value.Rule) {
				return value
			}
		}
	}
	for _, trigger := range a.triggers {
		if point.Includes(trigger) {
			values := trigger.Values()
			return point[values[len(values)-1].Dimension]
		}
	}
	return nil
}

func (a *avoided) holds(point space.Point) bool { return a.in(point) != nil }

func (a *avoided) takesStep(s scenario.Scenario) bool {
	return slices.ContainsFunc(a.steps, func(takes func(scenario.Scenario) bool) bool { return takes(s) })
}

func (p *pass) avoidRule(rule *planRule) {
	if !slices.Contains(p.avoided.rules, rule.ID) {
		p.avoided.rules = append(p.avoided.rules, rule.ID)
		p.cases = nil
	}
}

func (p *pass) avoidTrigger(point space.Point) {
	if point != (space.Point{}) {
		p.avoided.triggers = append(p.avoided.triggers, point)
		p.cases = nil
	}
}

// A Skip is a case that a submission was judged without.
type Skip struct{ Case, Why string }

// openCases returns the plan's cases, less what is avoided.
func (p *pass) openCases() []testCase {
	if p.cases != nil {
		return p.cases
	}
	p.skipped = nil
	p.cases = make([]testCase, 0, len(p.plan.cases))
	for _, c := range p.plan.cases {
		if open, why := p.open(c); why == "" {
			p.cases = append(p.cases, open)
		} else {
			p.skipped = append(p.skipped, Skip{c.point.String(), why})
		}
	}
	return p.cases
}

// open takes what is avoided out of a case, or says why it must be skipped.
func (p *pass) open(c testCase) (open testCase, why string) {
	for value := p.avoided.in(c.point); value != nil; value = p.avoided.in(c.point) {
		if c.picked() {
			return c, "it is broken " + value.Name
		}
		c.point = c.point.Without(value)
	}
	c.built = p.scenario(c.point)
	switch {
	case !c.picked() && p.avoided.lost >= mostLost:
		return c, "too many like it have crashed"
	case !c.built.legal:
		return c, "it makes no sense without what is broken"
	case p.avoided.takesStep(c.built.Scenario):
		return c, "it takes a step that is broken"
	}
	return c, ""
}
