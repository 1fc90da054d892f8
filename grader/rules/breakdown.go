package rules

import (
	"cmp"
	"strings"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// A Breakdown is a crash or a hang. It has no rule of its own: it costs the one that owns its trigger.
type Breakdown struct {
	*evidence.Finding
	Signature string // is the same when the same thing broke
	Fatal     bool   // it cost a process, and left no records
	Rule      string // to charge, unless a value of that stage or a later one is the trigger
}

// Stalled is the signature of a deadlock.
const Stalled = "stalled"

var broke = &evidence.Symptom{
	Hint: "follow this scenario through your code, with just the fields that it sets",
	FollowUp: Question{
		Ask:       "This policy makes it crash or hang. Where, and what test would have shown that?",
		GoodReply: "They trace it to the line, and would test the example and each field left out, on a fake clock.",
	},
}

// BreakdownOf returns the play's breakdown, or nil.
func BreakdownOf(p *model.Play) *Breakdown {
	if p.Abort == scenario.Stalled && space.Main(p.Scenario).Context.Cancel.BothReady() {
		return nil // the probe let time pass in a call that the answer may fairly make under a lock
	}
	if p.Abort == scenario.Stalled || p.Abort == scenario.Killed {
		return fatalBreakdown(p)
	}
	for _, r := range p.Judged {
		found, signature := breakdownOfRun(r)
		if found == nil {
			continue
		}
		b := &Breakdown{Finding: found, Signature: signature, Rule: success}
		if r.Interrupted() || r.Ending == scenario.Stuck && contextEnds(p.Scenario) {
			b.Rule = cancelDuringPause
		}
		return b
	}
	return nil
}

func fatalBreakdown(p *model.Play) *Breakdown {
	r := p.Run(len(p.Runs) - 1)
	b := &Breakdown{Finding: broke.In(r, "%s", p.Detail), Signature: p.Detail, Fatal: true, Rule: success}
	if contextEnds(p.Scenario) {
		b.Rule = cancelDuringPause
	}
	if p.Abort != scenario.Stalled {
		return b
	}
	b.Signature = Stalled
	b.Finding = broke.In(r, "Do is blocked for ever on a lock or channel")
	if p.Concurrent || r.Inside {
		b.Rule = concurrency
		b.Finding = broke.In(r, "one caller waits for a lock or channel that another holds while time passes").
			Hinting("what do the callers share, and for how long?")
	}
	return b
}

func breakdownOfRun(r *model.Run) (found *evidence.Finding, signature string) {
	if r.Pauses() > 0 && r.Want.Valid() && r.Pause(r.Pauses()) > r.Want.Cap {
		return nil, "" // whatever comes of growth without a cap is the cap's to report
	}
	switch r.Ending {
	case scenario.Panicked:
		if r.PanickedWithFn() {
			return nil, "" // the panics rule judges what becomes of a panic in fn
		}
		return broke.In(r, "it panicked: %s", r.Panic), cmp.Or(innermostPlace(r.Stack), r.Panic)
	case scenario.Exited:
		return broke.In(r, "it ended the caller's goroutine with runtime.Goexit"), "Goexit"
	case scenario.Stuck:
		if len(r.Calls) > r.Want.Attempts+1 {
			return nil, "" // it comes of retrying for ever
		}
		calls := evidence.Plural(len(r.Calls), "call")
		return broke.In(r, "after %s, Do neither called fn nor returned for a week", calls).
			Hinting("what is it waiting for, and for how long?"), "stuck"
	}
	return nil, ""
}

// innermostPlace returns the submission's own file and line in a stack.
func innermostPlace(stack string) string {
	lines := strings.Split(stack, "\n")
	for i := 1; i+1 < len(lines); i += 2 {
		function := lines[i]
		module, _, inFolder := strings.Cut(function, "/")
		foreign := strings.HasPrefix(function, "main.") || inFolder && strings.Contains(module, ".")
		if foreign && !strings.Contains(function, "/grader/") && !strings.Contains(function, "/clock.") {
			place, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), " +0x")
			return place
		}
	}
	return ""
}
