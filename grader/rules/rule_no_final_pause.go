package rules

import (
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/space"
)

var noFinalPauseRule = Rule{
	ID:     noFinalPause,
	Stage:  Core,
	Points: 4,
	Statement: "`Do` returns at once after the last failure, be it the last attempt or an error that is not " +
		"retryable.",
	Why: "A pause with no call after it would be the longest of all, and it only keeps the bad news from " +
		"the caller.",
	Hints: []string{
		"what is the last pause waiting for?",
		"Three calls have two pauses between them.",
		"Decide whether there will be another call before you pause, and return if there will not.",
	},
	FollowUp: Question{
		Ask:       "With 6 attempts from 1s, how long does a caller wait for the error?",
		GoodReply: "31s: five pauses. A sixth would add 32s and buy nothing.",
	},
	Examples:   []space.Point{space.At(twoAttempts), space.At(refusedAtOnce)},
	Check:      eachRun(checkNoFinalPause),
	Situations: ifItRetries(gaveUp),
}

var finalPause = &evidence.Symptom{}

func checkNoFinalPause(r *model.Run) *evidence.Finding {
	if !r.GaveUp() || r.Interrupted() || r.Tail() == 0 {
		return nil
	}
	after := "the last failure"
	if !model.Retryable(r.Play.Policy, r.Last().Err) {
		after = "an error that is not retryable"
	}
	return finalPause.In(r, "Do waited %s after %s", evidence.Brief(r.Tail()), after).Span("then waits", 0, r.Tail()).
		About(evidence.ExtraWait, len(r.Calls))
}
