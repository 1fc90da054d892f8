package judge

import (
	"unique"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// A log is what has been played for one submission, and what is wanted next.
type log struct {
	plan   *Plan
	built  map[space.Point]*built // beyond the plan's
	plays  map[take]*model.Play
	played []*model.Play // in the order asked for
	lacks  []scenario.Lack
	steady bool

	wanted []take
	waits  map[take]*model.Play // an empty stand-in for each
	missed int                  // the cost of every play that was asked for too early

	// Every pass shows each play to each check again, and nearly all are clean.
	checked  map[*model.Play]ruleSet
	findings map[checking]*evidence.Finding
}

// A take is one playing of a scenario. Where chance has a say, there are several.
type take struct {
	key    unique.Handle[string]
	number int
}

// A ruleSet has a bit for each rule, by its place.
type ruleSet uint64

type checking struct {
	play *model.Play
	rule *planRule
}

func newLog(plan *Plan) *log {
	return &log{
		plan:     plan,
		built:    map[space.Point]*built{},
		plays:    make(map[take]*model.Play, len(plan.cases)),
		waits:    map[take]*model.Play{},
		checked:  make(map[*model.Play]ruleSet, len(plan.cases)),
		findings: map[checking]*evidence.Finding{},
	}
}

func (l *log) build(point space.Point) *built {
	if planned := l.plan.built[point]; planned != nil {
		return planned
	}
	if l.built[point] == nil {
		l.built[point] = build(point)
	}
	return l.built[point]
}

// take returns a play. One that has not been played is noted as wanted, and has no records.
func (l *log) take(b *built, number int) *model.Play {
	t := take{b.key, number}
	if play := l.plays[t]; play != nil {
		return play
	}
	l.missed += b.Cost()
	if l.waits[t] == nil {
		l.waits[t] = model.NewPlay(b.Scenario, &scenario.Trace{Abort: scenario.Skipped}, l)
		l.wanted = append(l.wanted, t)
	}
	return l.waits[t]
}

// Play is for checks, through model.Play.Vary.
func (l *log) Play(s scenario.Scenario) *model.Play {
	return l.take(&built{Scenario: s, key: keyOf(s)}, 0)
}

// Steady is for checks, through model.Play.Steady.
func (l *log) Steady() bool { return l.steady }

// complete runs a step, and reports whether it had every play that it asked for.
func (l *log) complete(step func()) bool {
	before := l.missed
	step()
	return l.missed == before
}

// check applies a rule's check. It finds nothing until it has all that it asks for.
func (l *log) check(rule *planRule, play *model.Play) *evidence.Finding {
	if rule.Check == nil || len(play.Judged) == 0 {
		return nil
	}
	bit := ruleSet(1) << rule.place
	if l.checked[play]&bit != 0 {
		return l.findings[checking{play, rule}]
	}
	var found *evidence.Finding
	if !l.complete(func() { found = rule.Check(play) }) {
		return nil
	}
	l.checked[play] |= bit
	if found != nil {
		l.findings[checking{play, rule}] = found
	}
	return found
}

func (l *log) playWanted(play Player) error {
	batch := make([]scenario.Scenario, len(l.wanted))
	for i, t := range l.wanted {
		batch[i] = l.waits[t].Scenario
	}
	traces, err := play(batch)
	if err != nil {
		return err
	}
	for i, trace := range traces {
		if trace == nil {
			continue
		}
		played := model.NewPlay(batch[i], trace, l)
		l.plays[l.wanted[i]] = played
		l.played = append(l.played, played)
		if trace.Lacks != nil {
			l.lacks = trace.Lacks
		}
	}
	l.wanted = nil
	clear(l.waits)
	return nil
}
