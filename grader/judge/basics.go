package judge

import (
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/space"
)

// tryBasics plays the basic steps, and finds a way round each that is broken.
func (p *pass) tryBasics() {
	for _, basic := range rules.Basics {
		settled := p.complete(func() { p.tryBasic(basic) })
		if !settled && len(p.played) > 0 {
			return
		}
	}
}

func (p *pass) tryBasic(basic rules.Basic) {
	if p.avoided.takesStep(p.scenario(basic.Point).Scenario) {
		return
	}
	trouble := p.troubleIn(basic, p.plain)
	if trouble == nil {
		return
	}
	if route := p.wayRound(basic, p.plain, trouble, mostDetours); route != nil {
		for _, detour := range route {
			p.chargeBasic(detour.value.Rule, detour.trouble, false)
			p.plain = p.plain.With(detour.value)
		}
		return
	}
	if trouble.Signature == "" {
		return // it only gave up, and the checks will see that
	}
	p.chargeBasic(basic.Rule, trouble, basic.Around == nil)
	if !trouble.Fatal {
		return // what led up to it is on record, and can be judged
	}
	p.avoided.steps = append(p.avoided.steps, basic.Takes)
	if basic.Around != nil {
		p.plain = p.plain.With(basic.Around)
	}
}

func (p *pass) chargeBasic(id string, trouble *rules.Breakdown, inTheWay bool) {
	if trouble.Signature != "" && p.causeLike(trouble) != nil {
		return
	}
	rule := p.plan.byID[id]
	if trouble.Signature == "" {
		trouble.Hint = ""
	}
	p.charge(cause{Finding: trouble.Finding, rule: rule, signature: trouble.Signature, basic: true, inTheWay: inTheWay})
}

// troubleIn returns what keeps a basic step from working, or nil. Giving up at once has no signature.
func (p *pass) troubleIn(basic rules.Basic, plain space.Point) *rules.Breakdown {
	play := p.take(p.build(basic.Point.Over(plain)), 0)
	if broken := rules.BreakdownOf(play); broken != nil {
		return broken
	}
	if basic.Retries && len(play.Judged) > 0 && len(play.Judged[0].Calls) == 1 {
		if found := p.plan.byID[basic.Rule].Check(play); found != nil {
			return &rules.Breakdown{Finding: found}
		}
	}
	return nil
}

const mostDetours = 2

// A detour is a change to the plain scenario, and the trouble that it gets round.
type detour struct {
	value   *space.Value
	trouble *rules.Breakdown
}

// wayRound returns at most so many detours that together get the step to work, or nil.
func (p *pass) wayRound(basic rules.Basic, plain space.Point, trouble *rules.Breakdown, most int) []detour {
	if trouble.Signature != "" && p.causeLike(trouble) != nil {
		return nil // an earlier step found none
	}
	var further []detour // each leads to other trouble
	for _, value := range rules.Detours {
		if plain[value.Dimension] != nil {
			continue
		}
		left := p.troubleIn(basic, plain.With(value))
		if left == nil && p.worked(basic, plain.With(value)) {
			return []detour{{value, trouble}}
		}
		if left != nil && !left.Fatal && left.Signature != trouble.Signature {
			further = append(further, detour{value, left})
		}
	}
	for _, next := range further {
		if most == 1 {
			break
		}
		if rest := p.wayRound(basic, plain.With(next.value), next.trouble, most-1); rest != nil {
			return append([]detour{{next.value, trouble}}, rest...)
		}
	}
	return nil
}

// worked reports whether Do got as far as the step, rather than stop short of the trouble.
func (p *pass) worked(basic rules.Basic, plain space.Point) bool {
	r := p.take(p.build(basic.Point.Over(plain)), 0).Run(0)
	return r.Returned() && len(r.Calls) >= min(r.WantCalls(), 3)
}

// trySteadiness plays the plain scenario several times, to see if the answer pauses alike.
func (p *pass) trySteadiness() {
	const takes = 12
	p.steady = true
	if p.avoided.takesStep(p.scenario(space.Point{}).Scenario) {
		return
	}
	first := p.play(space.Point{}, 0).Run(0)
	for number := 1; number < takes; number++ {
		again := p.play(space.Point{}, number).Run(0)
		for n := 1; n <= min(first.Pauses(), again.Pauses()); n++ {
			if (again.Pause(n) - first.Pause(n)).Abs() > model.Scale(first.Pause(n), 2*model.Tolerance)+2 {
				p.steady = false
			}
		}
	}
}
