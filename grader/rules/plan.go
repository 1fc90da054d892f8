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
		var wanted []int
		for i := range trials {
			wanted = append(wanted, trials[i].advance(played)...)
		}
		if len(wanted) == 0 {
			return outcomeOf(trials, played), nil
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

// A record is what has been played so far.
type record struct {
	traces []*scenario.Trace // by index in the plan
	lacks  scenario.Feature
}

// missing returns the scenarios that a case still needs. After a crash it needs no more.
func (r *record) missing(h *hearing) (indexes []int) {
	for _, index := range h.indexes {
		switch trace := r.traces[index]; {
		case trace == nil:
			indexes = append(indexes, index)
		case len(indexes) == 0 && (trace.Abort == scenario.Stalled || trace.Abort == scenario.Killed):
			return nil
		}
	}
	return indexes
}

func (r *record) plays(h *hearing) []play {
	plays := make([]play, len(h.indexes))
	for i, index := range h.indexes {
		trace := r.traces[index]
		if trace == nil {
			trace = &scenario.Trace{Abort: scenario.Skipped}
		}
		plays[i] = newPlay(h.scenes[i], trace)
	}
	return plays
}

func (r *record) ofStub() (stub bool) {
	for _, trace := range r.traces {
		if trace != nil && len(trace.Records) > 0 && len(trace.Records[0].Calls) > 0 {
			return false
		}
		stub = stub || trace != nil && trace.IsStub()
	}
	return stub
}
