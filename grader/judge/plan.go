package judge

import (
	"slices"
	"unique"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// A Plan is the cases for some rules, laid out once to grade any number of submissions.
// It has all of each stage up to the last that is selected, since a mistake may belong to any rule there.
type Plan struct {
	selected []string    // the ids of the rules to mark
	rules    []*planRule // all of them
	byID     map[string]*planRule
	stages   []rules.Stage
	cases    []testCase
	built    map[space.Point]*built
}

// A planRule is a rule, and its place in the statement.
type planRule struct {
	rules.Rule
	place int
}

// A testCase is a point of the space that every submission meets.
type testCase struct {
	point      space.Point
	built      *built
	stage      rules.Stage
	examples   []string // the rules that picked it, if it is not there only to cover pairs
	roundabout bool     // it has a value that stands for a later rule's, whose own case says it better
}

func (c testCase) picked() bool { return len(c.examples) > 0 }

// built is a point made ready to play.
type built struct {
	scenario.Scenario
	key   unique.Handle[string] // equal scenarios have equal keys
	legal bool
}

func build(point space.Point) *built {
	s := point.Scenario()
	return &built{Scenario: s, key: keyOf(s), legal: point.Legal(s)}
}

func keyOf(s scenario.Scenario) unique.Handle[string] { return unique.Make(string(scenario.Encode(s))) }

// NewPlan lays out the cases for the given rules, which are in the order of the statement.
func NewPlan(selected []rules.Rule) *Plan {
	p := &Plan{selected: rules.IDs(selected), byID: map[string]*planRule{}, built: map[space.Point]*built{}}
	for place, rule := range rules.All() {
		p.rules = append(p.rules, &planRule{rule, place})
		p.byID[rule.ID] = p.rules[place]
	}
	for _, rule := range selected {
		p.byID[rule.ID].Points = rule.Points // a round may have changed them
	}
	cover := space.NewCover()
	for _, group := range rules.ByStage(rules.All()) {
		if !selected[len(selected)-1].Stage.Includes(group.Stage) {
			break
		}
		p.stages = append(p.stages, group.Stage)
		var values []*space.Value
		for _, rule := range group.Rules {
			p.addExamples(rule)
			values = append(values, rule.Values...)
		}
		for _, point := range cover.Add(values...) {
			p.add(point, group.Stage)
		}
	}
	return p
}

func (p *Plan) addExamples(rule rules.Rule) {
	points := slices.Clone(rule.Examples)
	for _, value := range rule.Values {
		if alone := space.At(value); alone.Sound() {
			points = append(points, alone)
		}
	}
	for _, point := range points {
		c := p.add(point, rule.Stage)
		c.examples = append(c.examples, rule.ID)
	}
}

// add returns the case for a point, which it makes if there is none.
func (p *Plan) add(point space.Point, stage rules.Stage) *testCase {
	if p.built[point] != nil {
		return &p.cases[slices.IndexFunc(p.cases, func(c testCase) bool { return c.point == point })]
	}
	p.built[point] = build(point)
	roundabout := slices.ContainsFunc(point.Values(), func(value *space.Value) bool {
		return value.Plainer != nil && p.byID[value.Plainer.Rule].place > p.byID[value.Rule].place
	})
	p.cases = append(p.cases, testCase{point: point, built: p.built[point], stage: stage, roundabout: roundabout})
	return &p.cases[len(p.cases)-1]
}

// A Player plays scenarios and returns their traces. After a crash it may
// leave some nil, to be asked for again, but never all of them.
type Player func([]scenario.Scenario) ([]*scenario.Trace, error)

// Grade has scenarios played until every rule is settled.
func (p *Plan) Grade(play Player) (Outcome, error) {
	log := newLog(p)
	for {
		pass := newPass(log)
		pass.judge()
		if len(log.wanted) == 0 {
			return pass.outcome(), nil
		}
		if err := log.playWanted(play); err != nil {
			return Outcome{}, err
		}
	}
}
