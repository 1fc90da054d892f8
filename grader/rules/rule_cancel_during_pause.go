package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 14, ID: "cancel-during-pause", Stage: Production, Points: 6,
		Statement: "If the context ends during a pause, or has ended by the time one would start, `Do` returns at once.",
		Why:       "A sleep that cannot be woken holds up a shutdown, and keeps a dead request's memory and connections for as long as the pause lasts.",
		Hints: []string{
			"while you wait, who is listening to ctx?",
			"Sleep cannot be interrupted. Nor should you read from a timer after ctx has ended: that waits the pause out.",
			"select on the timer's channel and ctx.Done(), and return as soon as ctx is done.",
		},
		FollowUp: Question{
			"The server is told to shut down in the middle of a 30s pause. What happens?",
			"The select on ctx.Done() wakes at once and Do returns. With Sleep, the shutdown waits or the process is killed.",
		},
		buildsOn: []string{"backoff"},
		cases: func() []testCase {
			wide := attempts(6)
			return slices.Concat(
				[]testCase{each(wide.cancelInPause(1), checkPromptReturn)},
				forAll(checkPromptReturn,
					wide.cancelInPause(3),
					wide.cancelInPause(5),
					wide.cancel(scenario.InPause, 2, 1),
					wide.cancel(scenario.InPause, 2, 1990*ms+1),
					wide.delay(10*ms).cancelInPause(1),
					wide.deadline(300*ms),
					wide.deadline(5*second),
					wide.deadline(time.Hour).cancelInPause(2),
					wide.cancel(scenario.InCall, 1, 0),
					wide.cancel(scenario.InCall, 3, 0),
					wide.script(slowly(fails(errConn), second)).deadline(500*ms),
					wide.onRetry().cancel(scenario.InOnRetry, 2, 0),
				),
				forAll(checkPromptReturn, interruptions()...),
				variants(wide.cancelInPause(2), checkPromptReturn),
				overMedleys(checkPromptReturn),
				[]testCase{ifGrowthIsTame(each(lateCancel(), checkPromptReturn))},
			)
		},
	})
}

func checkPromptReturn(r run) *finding {
	ended := r.contextEnd()
	if r.sawDeadlineComing() {
		return nil
	}
	if ended == scenario.Never || len(r.Calls) == 0 || r.Ending != scenario.Stuck && r.End < ended {
		return unmet("Do was never in a pause when the context ended")
	}
	// Do may wait for a call that was running, but not for one that started later.
	due := ended
	for _, call := range r.Calls {
		if !r.late(call) {
			due = max(due, call.End)
		}
	}
	if r.Ending == scenario.Stuck || r.End <= due {
		return nil
	}
	return r.fail("Do returned %s after the context ended", brief(r.End-ended)).span("then waits", due-ended, r.End-ended)
}
