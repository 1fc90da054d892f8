package rules

import (
	"fmt"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var cancelDuringPauseRule = Rule{
	ID:     cancelDuringPause,
	Stage:  Production,
	Points: 6,
	Statement: "If the context ends during a pause, or has ended by the time one would start, `Do` returns at " +
		"once.",
	Why: "A sleep that cannot be woken holds up a shutdown, and keeps a dead request's memory and " +
		"connections for as long as the pause lasts.",
	Hints: []string{
		"while you wait, who is listening to ctx?",
		"Sleep cannot be interrupted. Nor should you read from a timer after ctx has ended: that waits the pause " +
			"out.",
		"select on the timer's channel and ctx.Done(), and return as soon as ctx is done.",
	},
	FollowUp: Question{
		Ask: "The server is told to shut down in the middle of a 30s pause. What happens?",
		GoodReply: "The select on ctx.Done() wakes at once and Do returns. With Sleep, the shutdown waits or the " +
			"process is killed.",
	},
	Values: []*space.Value{
		cancelledInPause1, cancelledInPause2, deadlineInPause1, deadlineInPause2, cancelledInCall1, cancelledInCall2,
	},
	Examples: []space.Point{
		space.At(cancelledInPause1),
		space.At(cancelledInPause(3, 0.3)),
		space.At(cancelledInPause(2, 0)),
		space.At(cancelledInPause(2, 0.995)),
		space.At(cancelledInCall1, deadlineInsidePause),
		longRun.With(cancelledInPause(nextToLast, 0.3)),
		// If a default that is missing leaves no pause, select tosses a coin.
		space.At(cancelledInCall1, slowCalls, inTurn(repeats), delayLeftOut),
		space.At(cancelledInCall1, slowCalls, inTurn(repeats), maxDelayLeftOut),
	},
	Check: eachRun(checkPromptReturn),
	Situations: ifItRetries(paused, &Situation{
		Arose: func(r *model.Run) bool {
			return r.Context.Cancel == scenario.InPause && r.Interrupted() && r.Returned()
		},
		Missing: "Do was never in a pause when the context ended",
		Unless:  []*evidence.Symptom{wrongPause},
	}),
}

var (
	cancelledInPause1 = cancelledInPause(1, 0.3)
	cancelledInPause2 = enabling(cancelledInPause(2, 0.3))
	cancelledInCall1  = cancelledInCall(cancelDuringPause, "when ctx is cancelled in call 1", 1)
	cancelledInCall2  = cancelledInCall(cancelDuringPause, "when ctx is cancelled in call 2", 2)

	// Beside a cancel, a deadline that the pause would outlast is not why the retries stop.
	deadlineInsidePause = runValue(cancelDuringPause, space.Context, "with a deadline close behind",
		func(r *scenario.Run) { r.Context.Deadline = 300*ms + aLittle })
)

func cancelledInPause(n int, share float64) *space.Value {
	name := fmt.Sprintf("when ctx is cancelled at %g of pause %d", share, n)
	return ending(cancelDuringPause, name, n, func(s scenario.Scenario, c *scenario.Context) {
		c.Cancel = scenario.InPause
		c.At.After = model.Scale(schedule(s).Base(c.At.Call), share) + 1
	})
}

func cancelledInCall(rule, name string, n int) *space.Value {
	return ending(rule, name, n, func(s scenario.Scenario, c *scenario.Context) {
		c.Cancel = scenario.InCall
		c.At.After = space.Main(s).Step(c.At.Call).Takes / 3
	})
}

// callsBefore counts the calls that had started by an instant, but at least the first.
func callsBefore(r *model.Run, instant time.Duration) int {
	n := 1
	for n < len(r.Calls) && r.Calls[n].Start <= instant {
		n++
	}
	return n
}

var returnedLate = &evidence.Symptom{}

func checkPromptReturn(r *model.Run) *evidence.Finding {
	if !r.Returned() || !r.Interrupted() || r.Context.Cancel.BothReady() {
		return nil
	}
	ended := r.ContextEnd()
	due := ended
	for i, call := range r.Calls {
		switch {
		case call.End == scenario.Never:
		case !r.Late(call) || i == 0: // Do may wait for a call that is running
			due = max(due, call.End)
		case len(r.Play.Runs) < repeats: // a late call may come by chance, and one run must not decide the mark
			due += call.End - call.Start
		}
	}
	if len(r.Calls) == 0 || r.End <= due {
		return nil
	}
	found := returnedLate.In(r, "Do returned %s after the context ended", evidence.Brief(r.End-ended))
	if r.Pauses() > 0 && r.Pause(r.Pauses()) == 0 {
		found.Hint = "when a pause takes no time, what still makes Do notice that ctx has ended?"
	}
	return found.Span("then waits", due-ended, r.End-ended).About(evidence.ExtraWait, callsBefore(r, ended))
}
