package judge

import (
	"cmp"
	"slices"
	"strings"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// Status is a rule's mark.
type Status string

const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Blocked Status = "blocked" // the rule's situation never arose
)

// A Verdict is the judgement on one rule.
type Verdict struct {
	Rule      rules.Rule
	Status    Status
	Message   string
	Hint      string
	FollowUp  rules.Question     // for a failed rule
	SameCause bool               // as that of an earlier rule
	BlockedBy string             // the failed rule whose mending would let a blocked one be judged
	Evidence  *evidence.Evidence // for a failed rule
	Failure   *Failure           // the same
}

// An Outcome is the judgement on a submission.
type Outcome struct {
	Verdicts   []Verdict // in the order of the rules
	NotStarted bool      // Do is the untouched stub
	Skipped    []Skip
	Facts      rules.Facts // about the statement's first example
}

func (p *pass) outcome() Outcome {
	cases := p.openCases()
	outcome := Outcome{NotStarted: p.isStub(), Skipped: p.skipped, Facts: p.facts}
	var outOfTime []rules.Stage
	for _, c := range cases {
		switch p.take(c.built, 0).Abort {
		case scenario.Skipped:
			outcome.Skipped = append(outcome.Skipped, Skip{c.point.String(), "it cannot be played here"})
		case scenario.OutOfTime:
			outOfTime = append(outOfTime, c.stage)
		}
	}
	for _, id := range p.plan.selected {
		rule := p.plan.byID[id]
		verdict := p.verdict(rule)
		unfinished := slices.ContainsFunc(outOfTime, rule.Stage.Includes)
		if unfinished && verdict.Status != Fail && verdict.BlockedBy == "" {
			verdict = blocked(rule, "the time allowed ran out before all its scenarios were played")
		}
		if outcome.NotStarted {
			verdict = blocked(rule, "Do is still the stub")
		}
		outcome.Verdicts = append(outcome.Verdicts, verdict)
	}
	p.tellCrashesOnce(outcome.Verdicts)
	return outcome
}

func (p *pass) isStub() bool {
	called := func(play *model.Play) bool { return len(play.Judged) > 0 && len(play.Judged[0].Calls) > 0 }
	return p.played[0].IsStub() && !slices.ContainsFunc(p.played, called)
}

func blocked(rule *planRule, why string) Verdict {
	return Verdict{Rule: rule.Rule, Status: Blocked, Message: why}
}

func (p *pass) verdict(rule *planRule) Verdict {
	if lacking := p.lacking(rule); lacking != "" {
		return blocked(rule, lacking)
	}
	if c := p.causeOf(rule); c != nil {
		verdict := failed(c)
		fatal := c.Run.Play.Abort != scenario.NotAborted
		verdict.Failure = &Failure{Finding: c.Finding, Fatal: fatal, cause: c, pass: p}
		return verdict
	}
	for _, situation := range rule.Situations {
		if !p.arose(rule, situation) {
			return p.blockedBy(rule, situation)
		}
	}
	return Verdict{Rule: rule.Rule, Status: Pass}
}

func (p *pass) lacking(rule *planRule) string {
	var fields []string
	for _, lack := range p.lacks {
		switch {
		case !slices.Contains(rule.Needs, lack.Name):
		case strings.HasPrefix(lack.Declaration, "func "):
			return "there is no " + lack.Declaration
		default:
			fields = append(fields, lack.Declaration)
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return "Policy has no field " + strings.Join(fields, " and no field ")
}

func failed(c *cause) Verdict {
	verdict := Verdict{Rule: c.rule.Rule, Status: Fail, Message: c.Message, Evidence: c.Evidence()}
	verdict.Hint = c.Hint
	verdict.FollowUp = c.FollowUp
	if c.setting != nil {
		verdict.Hint = "" // both were written for the rule that saw the symptom
		verdict.FollowUp = rules.Question{}
	}
	if c.setting != nil && !namesTheError(c) {
		verdict.Message = c.setting.Name + ", " + c.Message
	}
	verdict.Hint = cmp.Or(verdict.Hint, c.rule.Hints[0])
	verdict.FollowUp = cmp.Or(verdict.FollowUp, c.rule.FollowUp)
	return verdict
}

// namesTheError reports whether the setting is about the error of fn, and the message already says which that is.
func namesTheError(c *cause) bool {
	aboutErrors := slices.Contains([]space.Dimension{space.Outcome, space.Sentinel, space.Shape}, c.setting.Dimension)
	return aboutErrors && strings.Contains(c.Message, "retryable")
}

// tellCrashesOnce shortens the verdict on a rule whose own trigger leads to a crash that another has shown.
func (p *pass) tellCrashesOnce(verdicts []Verdict) {
	shownBy := map[string]string{}
	for i, verdict := range verdicts {
		c := p.causeOf(p.plan.byID[verdict.Rule.ID])
		if verdict.Status != Fail || c.signature == "" {
			continue
		}
		if first := shownBy[c.signature]; first != "" {
			verdicts[i].Message = "it breaks down as it does under " + first
			verdicts[i].SameCause = true
		} else {
			shownBy[c.signature] = verdict.Rule.ID
		}
	}
}
