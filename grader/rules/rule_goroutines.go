package rules

import (
	"strings"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var goroutinesRule = Rule{
	ID:        goroutines,
	Stage:     Production,
	Points:    6,
	Statement: "However `Do` ends, every goroutine that your code started ends too, without more time passing.",
	Why: "A goroutine is never collected while it waits. One for each request, with all that it holds, " +
		"fills the server's memory in days.",
	Hints: []string{
		"for each goroutine that your code starts: what makes it end, on this way out?",
		"A goroutine that waits only for ctx.Done() outlives a success. One that sends on an unbuffered channel " +
			"outlives a receiver that has left.",
		"Do needs no goroutine: a select on a timer and ctx.Done() does all the waiting.",
	},
	FollowUp: Question{
		Ask: "How would you notice a goroutine leak, in a test and in production?",
		GoodReply: "goleak or a synctest bubble in tests; a goroutine count that climbs, then the goroutine " +
			"profile, in production.",
	},
	Examples: []space.Point{
		space.At(succeedsAtOnce),
		space.At(succeedsSecond),
		space.At(refusedAtOnce),
		space.At(twoAttempts),
		space.At(cancelledInPause1),
	},
	Check: checkNoLeak,
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return r.Returned() && r.Pauses() > 0 },
		Missing: "Do never returned after retrying",
	}),
}

var leak = &evidence.Symptom{Whole: true}

func checkNoLeak(p *model.Play) *evidence.Finding {
	if p.Leak == "" {
		return nil
	}
	for i := range min(len(p.Records), len(p.Runs)) {
		r := p.Run(i)
		crashed := !r.Returned() && !r.PanickedWithFn()
		heldByProbe := r.Context.Cancel == scenario.InTimer // a helper may wait in its clock
		if crashed || heldByProbe {
			return nil
		}
	}
	stacks := p.Leak
	if stacks == scenario.LeakWithoutStacks {
		stacks = p.Vary(func(s *scenario.Scenario) { s.Process = scenario.FirstProcess }).Leak
	}
	found := leak.In(p.Judged[0], "a goroutine was left running after Do had ended").At(stacks)
	if strings.Contains(stacks, "created by iter.Pull") {
		found.Hinting("iter.Pull keeps a goroutine of its own: is its stop function called on this way out?")
	}
	return found
}
