package rules

import (
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/space"
)

var lastErrorRule = Rule{
	ID:     lastError,
	Stage:  Core,
	Points: 6,
	Statement: "When `Do` gives up, `errors.Is` finds the last error of `fn` in the result, and `errors.As` " +
		"reaches that error before any earlier one.",
	Why: "The caller decides what to do from the error. \"Retries exhausted\" hides the cause, and nil " +
		"turns an outage into silent data loss.",
	Hints: []string{
		"can the caller still tell what went wrong last?",
		"Look for := making a second err inside the loop, and for %v where the error should be kept.",
		"Return the last err as it is, or wrap it with %w. If you join errors, put the last one first.",
	},
	FollowUp: Question{
		Ask: "What should the caller get when every attempt has failed?",
		GoodReply: "The last error, bare or wrapped so that errors.Is and errors.As still work. Never nil, and " +
			"not only a new message.",
	},
	Examples: []space.Point{
		space.At(twoAttempts),
		space.At(errorsVary, noFilter),
		space.At(sameText, noFilter),
		space.At(refusedSecond),
		space.At(oneAttempt),
	},
	Check:      eachRun(checkLastError),
	Situations: ifItRetries(gaveUp),
}

var (
	nilError     = &evidence.Symptom{Hint: "which variable does that return statement read, and where was it set?"}
	errorLost    = &evidence.Symptom{}
	earlierFirst = &evidence.Symptom{Hint: "errors.As stops at the first match: which error comes first in the result?"}
)

func checkLastError(r *model.Run) *evidence.Finding {
	if !r.GaveUp() || r.Interrupted() || r.AheadOfDeadline() || r.Err.IsLast && r.Err.AsLast {
		return nil
	}
	want := r.Last().Err.String()
	switch {
	case r.Err.Nil:
		return nilError.In(r, "the last call failed, but Do returned a nil error").Result(want)
	case !r.Err.IsLast:
		return errorLost.In(r, "errors.Is does not find the last error of fn in the result").Result(want)
	}
	return earlierFirst.In(r, "errors.As yields an earlier error, not the last one").Result(want)
}
