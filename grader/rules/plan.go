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

// A Plan is the cases of some rules, laid out once to grade any number of submissions.
type Plan struct {
	trials    []trial
	scenarios []scenario.Scenario // each once, however many cases share it
}

// A hearing is a case, with its scenes as indexes in the plan.
type hearing struct {
	testCase
	indexes []int
	appeal  *hearing
}

// NewPlan lays out the cases of the given rules.
func NewPlan(selected []Rule) *Plan {
	p, known := &Plan{}, map[string]int{}
	var schedule func(testCase) *hearing
	schedule = func(c testCase) *hearing {
		h := &hearing{testCase: c}
		for _, s := range c.scenes {
			key := string(scenario.Encode(s.Scenario))
			if _, ok := known[key]; !ok {
				known[key], p.scenarios = len(p.scenarios), append(p.scenarios, s.Scenario)
			}
			h.indexes = append(h.indexes, known[key])
		}
		if c.appeal != nil {
			h.appeal = schedule(*c.appeal)
		}
		return h
	}
	for _, rule := range selected {
		t := trial{rule: rule}
		for _, c := range rule.cases() {
			t.open = append(t.open, schedule(c))
		}
		p.trials = append(p.trials, t)
	}
	return p
}

// Grade has the scenarios played and judges them. Once a rule has failed, no
// more crashes are spent on it.
func (p *Plan) Grade(play Player) (Outcome, error) {
	trials, played := slices.Clone(p.trials), &record{traces: make([]*scenario.Trace, len(p.scenarios))}
	for {
		wanted := played.wanted(trials)
		if len(wanted) == 0 {
			return outcomeOf(trials, played), nil
		}
		batch := make([]scenario.Scenario, len(wanted))
		for i, index := range wanted {
			batch[i] = p.scenarios[index]
		}
		traces, err := play(batch)
		if err != nil {
			return Outcome{}, err
		}
		for i, trace := range traces {
			if played.traces[wanted[i]] = trace; trace != nil {
				played.lacks |= trace.Lacks
			}
		}
	}
}

func outcomeOf(trials []trial, played *record) Outcome {
	outcome := Outcome{NotStarted: played.ofStub()}
	for _, t := range trials {
		verdict := t.verdict()
		if outcome.NotStarted {
			verdict = Verdict{Rule: t.rule, Status: Blocked, Message: "Do is still the stub"}
		}
		outcome.Verdicts = append(outcome.Verdicts, verdict)
	}
	nameBlockers(outcome.Verdicts, played.lacks)
	return outcome
}
