package rules

import (
	"slices"
	"strings"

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

// Grade plays the rules' scenarios, each once however many rules share it, and
// judges them. Once a rule has failed, a crash is not spent on it again.
func Grade(selected []Rule, play Player) (Outcome, error) {
	traces := traceSet{}
	trials := make([]*trial, len(selected))
	for i, rule := range selected {
		trials[i] = newTrial(rule)
	}
	for {
		var wanted []scene
		for _, t := range trials {
			wanted = append(wanted, t.advance(traces)...)
		}
		if len(wanted) == 0 {
			break
		}
		if err := traces.fill(wanted, play); err != nil {
			return Outcome{}, err
		}
	}

	outcome := Outcome{NotStarted: traces.ofStub()}
	for _, t := range trials {
		verdict := t.verdict()
		if outcome.NotStarted {
			verdict = Verdict{Rule: t.rule, Status: Blocked, Message: "Do is still the stub"}
		}
		outcome.Verdicts = append(outcome.Verdicts, verdict)
	}
	nameBlockers(outcome.Verdicts, traces.lacks())
	return outcome, nil
}

// A traceSet holds what has been played, by the scenario's wire form.
type traceSet map[string]*scenario.Trace

func (s scene) key() string { return string(scenario.Encode(s.Scenario)) }

func (set traceSet) fill(wanted []scene, play Player) error {
	var keys []string
	var batch []scenario.Scenario
	for _, s := range wanted {
		if key := s.key(); !slices.Contains(keys, key) {
			keys, batch = append(keys, key), append(batch, s.Scenario)
		}
	}
	traces, err := play(batch)
	for i, trace := range traces {
		if trace != nil {
			set[keys[i]] = trace
		}
	}
	return err
}

// plays pairs scenes with their traces, and returns those that have none yet.
func (set traceSet) plays(scenes []scene) (plays []play, missing []scene) {
	for _, s := range scenes {
		if trace := set[s.key()]; trace != nil {
			plays = append(plays, newPlay(s, trace))
		} else if len(missing) == 0 && slices.ContainsFunc(plays, play.crashed) {
			plays = append(plays, newPlay(s, &scenario.Trace{Abort: scenario.Skipped})) // the crash settles the case
		} else {
			missing = append(missing, s)
		}
	}
	return plays, missing
}

func (set traceSet) lacks() (lacks scenario.Feature) {
	for _, trace := range set {
		lacks |= trace.Lacks
	}
	return lacks
}

func (set traceSet) ofStub() (stub bool) {
	for _, trace := range set {
		if len(trace.Records) > 0 && len(trace.Records[0].Calls) > 0 {
			return false
		}
		stub = stub || trace.IsStub()
	}
	return stub
}

// A trial takes one rule through its cases in order, smallest first.
type trial struct {
	rule    Rule
	open    []testCase
	finding *finding // the first failure or else the first unmet case
}

func newTrial(rule Rule) *trial { return &trial{rule: rule, open: rule.cases()} }

// advance judges the cases that have been played and returns the scenes still wanted.
func (t *trial) advance(traces traceSet) (wanted []scene) {
	if lacks := traces.lacks() & t.rule.needs; lacks != 0 {
		t.open, t.finding = nil, lacking(lacks)
	}
	for len(t.open) > 0 {
		next := t.open[0]
		plays, missing := traces.plays(next.scenes)
		if len(missing) > 0 {
			break
		}
		switch found := next.judge(plays); {
		case found == nil || found.unmet && t.finding != nil:
			t.open = t.open[1:]
		case found.unmet:
			t.open, t.finding = t.open[1:], found
		case next.appeal != nil:
			t.open[0] = *next.appeal
		default:
			t.open, t.finding = nil, found
		}
	}
	for _, c := range t.open {
		_, missing := traces.plays(c.scenes)
		wanted = append(wanted, missing...)
	}
	return wanted
}

func lacking(lacks scenario.Feature) *finding {
	if lacks == scenario.Wrap {
		return unmet("there is no " + scenario.WrapSignature)
	}
	return unmet("Policy has no field " + strings.Join(lacks.Declarations(), " and no field "))
}

func (t *trial) verdict() Verdict {
	verdict := Verdict{Rule: t.rule, Status: Pass}
	switch found := t.finding; {
	case found == nil:
	case found.unmet:
		verdict.Status, verdict.Message = Blocked, found.message
	default:
		verdict.Status, verdict.Message, verdict.Evidence = Fail, found.message, found.evidence()
		if verdict.Hint = found.hint; found.hint == "" {
			verdict.Hint = t.rule.Hints[0]
		}
	}
	return verdict
}
