package rules

import (
	"fmt"
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var cancelBeforeCallRule = Rule{
	ID:     cancelBeforeCall,
	Stage:  Production,
	Points: 4,
	Statement: "Once the context is done, no call starts. That holds for the first call, and when `Do` wakes to " +
		"find that the pause is over and the context is done too.",
	Why: "A call that starts after the user has gone still charges the card or sends the mail, and nobody " +
		"reads its result.",
	Hints: []string{
		"what is the last thing that you check before each call, the first one too?",
		"When several cases of a select are ready, Go picks one at random. Having the timer's case chosen does " +
			"not prove that ctx is live.",
		"Test ctx.Err() before the first call, and again after the select, whichever case woke it.",
	},
	FollowUp: Question{
		Ask:       "The timer has fired and the context is done. Which case does your select take?",
		GoodReply: "Either, at random. So ctx.Err() is checked again before the call.",
	},
	Values: []*space.Value{alreadyCancelled, alreadyExpired, cancelledByRetryIf, cancelledByHook},
	Examples: slices.Concat(
		[]space.Point{
			space.At(alreadyCancelled),
			space.At(alreadyExpired),
			space.At(cancelledByRetryIf, onlyRetryIf),
		},
		bothReadyExamples(),
		[]space.Point{
			// A pause of no length is over as it starts, on any clock.
			instantPauses.With(cancelledByHook, inTurn(repeats)),
		}),
	Check: eachRun(checkNoLateCall),
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return r.Interrupted() && r.Returned() && len(r.Calls) > 0 },
		Missing: "Do never returned from a run whose context ended",
	}),
}

var (
	alreadyCancelled = runValue(cancelBeforeCall, space.Ending, "with a cancelled context",
		func(r *scenario.Run) { r.Context.Cancel = scenario.BeforeDo })
	alreadyExpired = runValue(cancelBeforeCall, space.Ending, "with a deadline that has passed",
		func(r *scenario.Run) { r.Context.Deadline = -second })

	cancelledByRetryIf = when(cancelledBy("RetryIf", scenario.InRetryIf), func(s scenario.Scenario) bool {
		return s.Policy.RetryIf != scenario.NoPredicate && len(s.Policy.RetryOn) == 0
	})
	cancelledByHook = withHook(cancelledBy("OnRetry", scenario.InOnRetry))
)

// cancelledBy has a callback cancel the context after call 2.
func cancelledBy(callback string, trigger scenario.Trigger) *space.Value {
	return ending(cancelBeforeCall, "when "+callback+" cancels", 2, func(_ scenario.Scenario, c *scenario.Context) {
		c.Cancel = trigger
	})
}

func withHook(v *space.Value) *space.Value {
	set := v.Set
	v.Set = func(s *scenario.Scenario) {
		setHook(s)
		set(s)
	}
	return v
}

// bothReady ends pause n and the context together.
func bothReady(trigger scenario.Trigger, n int) *space.Value {
	name := fmt.Sprintf("when pause %d and the context end together (way %d)", n, trigger-scenario.InTimer+1)
	return ending(cancelBeforeCall, name, n, func(s scenario.Scenario, c *scenario.Context) {
		c.Cancel = trigger
		c.At.After = model.Scale(schedule(s).Window(c.At.Call).High, 1+2*model.Tolerance) + 37
		if trigger == scenario.InTimer {
			c.At.After = schedule(s).Base(c.At.Call) * 3 / 4 // the wait that gets this far is the one to sit out
		}
	})
}

// bothReadyExamples has each way in which select can be made to toss its coin, early and late.
func bothReadyExamples() []space.Point {
	often := space.At(inTurn(repeats))
	return []space.Point{
		often.With(bothReady(scenario.InTimer, 1)),
		often.With(bothReady(scenario.InDone, 1)),
		often.With(bothReady(scenario.InSecondDone, 1), clockLeftOut),
		often.With(bothReady(scenario.InTimer, 3), farDeadline),
		often.With(bothReady(scenario.InDone, 3), customCause, clockLeftOut),
	}
}

var lateCall = &evidence.Symptom{}

func checkNoLateCall(r *model.Run) *evidence.Finding {
	i := slices.IndexFunc(r.Calls, r.Late)
	if i < 0 || i > 0 && !r.Step(i).Fails() { // a call after a success or a panic has its own rule
		return nil
	}
	found := lateCall.In(r, "call %d started after the context was done", i+1)
	if i > 0 && r.Context.Cancel.BothReady() {
		found.Message = "with the pause over and the context done, Do called fn again"
		found.Hint = "which case does select take when both are ready?"
	}
	return found.Calls(i)
}
