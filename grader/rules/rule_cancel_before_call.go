package rules

import (
	"slices"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 13, ID: "cancel-before-call", Stage: Production, Points: 4,
		Statement: "Once the context is done, no call starts. That holds for the first call, and when `Do` wakes to find that the pause is over and the context is done too.",
		Why:       "A call that starts after the user has gone still charges the card or sends the mail, and nobody reads its result.",
		Hints: []string{
			"what is the last thing that you check before each call, the first one too?",
			"When several cases of a select are ready, Go picks one at random. Having the timer's case chosen does not prove that ctx is live.",
			"Test ctx.Err() before the first call, and again after the select, whichever case woke it.",
		},
		FollowUp: Question{
			"The timer has fired and the context is done. Which case does your select take?",
			"Either, at random. So ctx.Err() is checked again before the call.",
		},
		cases: func() []testCase {
			wide := attempts(5)
			return slices.Concat(
				[]testCase{ifItRetries(each(wide.cancelled(), checkNoCallAfterDone))},
				forAll(checkNoCallAfterDone,
					wide.deadline(-second),
					attempts(1).cancelled(),
					wide.cancelInPause(1),
					wide.cancelInPause(4),
					wide.deadline(2*second),
					wide.cancel(scenario.InCall, 1, 0),
					wide.cancel(scenario.InCall, 3, 0),
					wide.retryOn().retryIf(scenario.AcceptsAll).cancel(scenario.InRetryIf, 2, 0),
					wide.onRetry().cancel(scenario.InOnRetry, 2, 0),
					wide.cancelAsPauseEnds(1).times(selectRepeats),
					attempts(4).cancelAsPauseEnds(3).deadline(time.Hour).times(selectRepeats),
				),
				forAll(checkNoCallAfterDone, interruptions()...),
				overMedleys(checkNoCallAfterDone),
				[]testCase{
					// A pause of no length is over as it starts, on any clock and after a Reset.
					ifInstantPausesWork(each(instantPauses().onRetry().cancel(scenario.InOnRetry, 2, 0).times(selectRepeats), checkNoCallAfterDone)),
					throughWrap(wide.cancelled(), checkNoCallAfterDone),
					ifGrowthIsTame(each(lateCancel(), checkNoCallAfterDone)),
				},
			)
		},
	})
}

// selectRepeats leaves an answer that is right only half the time odds of 2^-24.
const selectRepeats = 24

func checkNoCallAfterDone(r run) *finding {
	i := slices.IndexFunc(r.Calls, r.late)
	if i < 0 {
		return nil
	}
	found := r.fail("call %d started after the context was done", i+1)
	if i > 0 && len(r.play.Runs) > 1 {
		found = r.fail("with the pause over and the context done, Do called fn again").
			hinting("which case does select take when both are ready?")
	}
	return found.row("calls", strconv.Itoa(i), strconv.Itoa(len(r.Calls)))
}
