package rules

import (
	"slices"

	"example.com/retrykata/grader/scenario"
)

// A Player plays scenarios and returns their traces. After a crash it may
// leave some nil, to be asked for again, but never all of them.
type Player func([]scenario.Scenario) ([]*scenario.Trace, error)

// Status is a rule's mark.
type Status string

const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Blocked Status = "blocked" // the rule's situation never arose
)

// A Verdict is the judgement on one rule.
type Verdict struct {
	Rule      Rule
	Status    Status
	Message   string
	Hint      string
	BlockedBy string    // the failed rule that explains a blocked one, if any
	Evidence  *Evidence // for a failed rule
}

// An Outcome is the judgement on a submission.
type Outcome struct {
	Verdicts   []Verdict // in the order of the rules
	NotStarted bool      // Do is the untouched stub
}

// A Plan is the rules' cases, ready to judge one submission.
type Plan struct {
	trials    []*trial
	scenarios []scenario.Scenario // each once, however many cases share it
	traces    []*scenario.Trace   // nil until played
	known     map[string]int      // indexes by wire form
	lacks     scenario.Feature
}

// NewPlan lays out the cases of the given rules.
func NewPlan(selected []Rule) *Plan {
	p := &Plan{known: map[string]int{}}
	for _, rule := range selected {
		t := &trial{rule: rule}
		for _, c := range rule.cases() {
			t.open = append(t.open, p.schedule(c))
		}
		p.trials = append(p.trials, t)
	}
	return p
}

// A hearing is a case, with its scenes as indexes in the plan.
type hearing struct {
	testCase
	indexes []int
}

func (p *Plan) schedule(c testCase) hearing {
	h := hearing{testCase: c}
	for _, s := range c.scenes {
		key := string(scenario.Encode(s.Scenario))
		if _, known := p.known[key]; !known {
			p.known[key] = len(p.scenarios)
			p.scenarios, p.traces = append(p.scenarios, s.Scenario), append(p.traces, nil)
		}
		h.indexes = append(h.indexes, p.known[key])
	}
	return h
}

// Grade has the scenarios played and judges them. Once a rule has failed, no
// more crashes are spent on it.
func (p *Plan) Grade(play Player) (Outcome, error) {
	for {
		var wanted []int
		for _, t := range p.trials {
			wanted = append(wanted, t.advance(p)...)
		}
		if len(wanted) == 0 {
			return p.outcome(), nil
		}
		slices.Sort(wanted)
		wanted = slices.Compact(wanted)
		batch := make([]scenario.Scenario, len(wanted))
		for i, index := range wanted {
			batch[i] = p.scenarios[index]
		}
		traces, err := play(batch)
		if err != nil {
			return Outcome{}, err
		}
		for i, trace := range traces {
			if p.traces[wanted[i]] = trace; trace != nil {
				p.lacks |= trace.Lacks
			}
		}
	}
}

func (p *Plan) outcome() Outcome {
	outcome := Outcome{NotStarted: p.ofStub()}
	for _, t := range p.trials {
		verdict := t.verdict()
		if outcome.NotStarted {
			verdict = Verdict{Rule: t.rule, Status: Blocked, Message: "Do is still the stub"}
		}
		outcome.Verdicts = append(outcome.Verdicts, verdict)
	}
	nameBlockers(outcome.Verdicts, p.lacks)
	return outcome
}

// plays pairs a case's scenes with their traces, and returns those that have none yet.
func (p *Plan) plays(h hearing) (plays []play, missing []int) {
	for i, index := range h.indexes {
		trace := p.traces[index]
		if trace == nil && len(missing) == 0 && slices.ContainsFunc(plays, play.crashed) {
			trace = &scenario.Trace{Abort: scenario.Skipped} // the crash settles the case
		}
		if trace == nil {
			missing = append(missing, index)
		} else {
			plays = append(plays, newPlay(h.scenes[i], trace))
		}
	}
	return plays, missing
}

func (p *Plan) ofStub() (stub bool) {
	for _, trace := range p.traces {
		if trace != nil && len(trace.Records) > 0 && len(trace.Records[0].Calls) > 0 {
			return false
		}
		stub = stub || trace != nil && trace.IsStub()
	}
	return stub
}
