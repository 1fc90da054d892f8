package judge

import (
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// shrunk is a finding in the plainest scenario that still shows it.
type shrunk struct {
	point space.Point
	found *evidence.Finding
	proof map[*space.Value]proof // that each value is needed
}

// proof is how well it is known that a finding needs a value.
type proof int

const (
	noProof        proof = iota // the scenario without it could not be played
	noLegalControl              // there is no legal scenario without it
	proofByAbsence              // without it the finding goes away
	proofByTwin                 // the statement asks for the same without it, and the answer does otherwise
)

func (s shrunk) provenFor(rule *planRule, needed proof) bool {
	for value, proof := range s.proof {
		if value.Rule == rule.ID && proof >= needed {
			return true
		}
	}
	return false
}

// An inquiry says what to look for while shrinking.
type inquiry struct {
	seek    func(*model.Play) *evidence.Finding // returns a finding like the first, if the play has one
	decides func(*space.Value) bool             // reports whether needing the value would change the rule to charge
}

// shrink takes values away for as long as the finding stays. If a play is missing, its result is of no use.
func (p *pass) shrink(point space.Point, found *evidence.Finding, in inquiry) shrunk {
	for {
		small := shrunk{point, found, map[*space.Value]proof{}}
		bare := point // without all that can be spared, each on its own
		var step shrunk
		settled := p.complete(func() {
			for _, value := range point.Values() {
				again, proof := p.tryWithout(point, value, in)
				if again == nil {
					small.proof[value] = proof
					continue
				}
				bare = bare.Without(value)
				step = shrunk{point: point.Without(value), found: again}
			}
		})
		if !settled || bare == point {
			return small
		}

		// Most often they can all go at once. While that is not known, go on as if so, and ask for what comes next.
		var again *evidence.Finding
		settled = p.complete(func() { again = p.seekAt(bare, in, true) })
		if again != nil || !settled {
			step = shrunk{point: bare, found: again}
		}
		point = step.point
		found = step.found
	}
}

// tryWithout returns the finding that is left without a value, or else how sure it is that the value is needed.
func (p *pass) tryWithout(point space.Point, value *space.Value, in inquiry) (*evidence.Finding, proof) {
	control := point.Without(value)
	if !p.scenario(control).legal {
		return nil, noLegalControl
	}
	with := p.scenario(point).Scenario
	without := p.scenario(control).Scenario
	twins := askTheSame(with, without)
	again := p.seekAt(control, in, in.decides(value))
	played := p.play(control, 0)
	switch {
	case again == nil && (played.Abort == scenario.Skipped || played.Abort == scenario.OutOfTime):
		return nil, noProof
	case again == nil && twins && rules.BreakdownOf(played) == nil:
		return nil, proofByTwin
	case again == nil:
		return nil, proofByAbsence
	case twins && in.decides(value) && clearOfTheCap(with, without) && p.figuresDiffer(point, value, in):
		return nil, proofByTwin
	}
	return again, noProof
}

// takes leaves a finding that shows half the time odds of 2^-24 to stay hidden.
const takes = 24

// seekAt looks for the finding at a point. If that must be sure and chance has a say, it looks again and again.
func (p *pass) seekAt(point space.Point, in inquiry, surely bool) (found *evidence.Finding) {
	b := p.scenario(point)
	if !b.legal {
		return nil
	}
	settled := p.complete(func() { found = in.seek(p.take(b, 0)) })
	const short = 100
	byChance := !p.steady || model.ScheduleOf(b.Policy).Jittered() || point[space.Ending] != nil
	if !settled || !surely || !byChance || b.Cost() > short || p.take(b, 0).Abort != scenario.NotAborted {
		return found
	}
	for number := 1; found == nil && number < takes; number++ {
		found = in.seek(p.take(b, number))
	}
	return found
}

// askTheSame reports whether the statement asks for the same calls and the same growth in two scenarios.
func askTheSame(a, b scenario.Scenario) bool {
	left := model.ScheduleOf(a.Policy)
	right := model.ScheduleOf(b.Policy)
	left.Cap = right.Cap
	contextA := space.Main(a).Context
	contextB := space.Main(b).Context
	sameEnd := contextA.At == contextB.At && contextA.Cancel == contextB.Cancel
	return left == right && sameEnd && space.Calls(a) == space.Calls(b)
}

// clearOfTheCap reports whether a difference of caps can have no bearing, even on pauses that grow too fast.
func clearOfTheCap(a, b scenario.Scenario) bool {
	left := model.ScheduleOf(a.Policy)
	right := model.ScheduleOf(b.Policy)
	lower := min(left.Cap, right.Cap)
	return left.Cap == right.Cap || lower >= model.DefaultCap && left.Base(space.Calls(a)) < model.DefaultCap
}

// figuresDiffer reports whether the answer goes wrong otherwise with a value than without it.
func (p *pass) figuresDiffer(point space.Point, value *space.Value, in inquiry) bool {
	count := 1
	if model.ScheduleOf(p.scenario(point).Policy).Jittered() {
		return false
	}
	if !p.steady {
		if value.Plainer == nil {
			return false // too dear to try for every value
		}
		count = takes
	}
	with := p.spans(point, count, in)
	without := p.spans(point.Without(value), count, in)
	for i := range min(len(with), len(without)) {
		if with[i].apart(without[i]) {
			return true
		}
	}
	return false
}

// A span is the least and the most that a figure came to.
type span struct{ low, high float64 }

func (s span) apart(other span) bool {
	const rounding = 1 + 2*model.Tolerance
	return s.low > other.high*rounding || other.low > s.high*rounding
}

func (p *pass) spans(point space.Point, count int, in inquiry) (spans []span) {
	for number := range count {
		found := in.seek(p.play(point, number))
		if found == nil {
			continue
		}
		for i, figure := range found.Figures {
			if i == len(spans) {
				spans = append(spans, span{figure, figure})
			}
			spans[i] = span{min(spans[i].low, figure), max(spans[i].high, figure)}
		}
	}
	return spans
}
