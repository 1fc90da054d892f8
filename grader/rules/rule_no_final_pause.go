package rules

import (
	"slices"
	"time"
)

func init() {
	define(Rule{
		Number: 4, ID: "no-final-pause", Stage: Core, Points: 4,
		Statement: "`Do` returns at once after the last failure, be it the last attempt or an error that is not retryable.",
		Why:       "A pause with no call after it would be the longest of all, and it only keeps the bad news from the caller.",
		Hints: []string{
			"what is the last pause waiting for?",
			"Three calls have two pauses between them.",
			"Decide whether there will be another call before you pause, and return if there will not.",
		},
		FollowUp: Question{
			"With 6 attempts from 1s, how long does a caller wait for the error?",
			"31s: five pauses. A sixth would add 32s and buy nothing.",
		},
		cases: func() []testCase {
			return slices.Concat(
				[]testCase{ifItRetries(each(attempts(2), checkNoFinalPause))},
				forAll(checkNoFinalPause,
					attempts(1),
					attempts(3),
					attempts(3).script(fails(errAuth)),
					attempts(4).script(fails(errConn), fails(errAuth)),
					attempts(5).script(failsTimes(3), fails(errAuth)).background(),
					attempts(4).deadline(time.Hour),
				),
				forAll(checkNoFinalPause, slices.Concat(exhaustions(), filterings())...),
				[]testCase{ifGrowthIsTame(each(marathon(), checkNoFinalPause))},
			)
		},
	})
}

func checkNoFinalPause(r run) *finding {
	if !r.gaveUp() {
		return unmet("Do never gave up")
	}
	if r.tail() == 0 {
		return nil
	}
	after := "the last attempt"
	if !retryable(r.Policy, r.lastErr()) {
		after = "an error that is not retryable"
	}
	return r.fail("Do waited %s after %s", brief(r.tail()), after).span("then waits", 0, r.tail())
}
