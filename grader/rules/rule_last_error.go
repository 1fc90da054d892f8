package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 7, ID: "last-error", Stage: Core, Points: 6,
		Statement: "When `Do` gives up, `errors.Is` finds the last error of `fn` in the result, and `errors.As` reaches that error before any earlier one.",
		Why:       "The caller decides what to do from the error. \"Retries exhausted\" hides the cause, and nil turns an outage into silent data loss.",
		Hints: []string{
			"can the caller still tell what went wrong last?",
			"Look for := making a second err inside the loop, and for %v where the error should be kept.",
			"Return the last err as it is, or wrap it with %w. If you join errors, put the last one first.",
		},
		FollowUp: Question{
			"What should the caller get when every attempt has failed?",
			"The last error, bare or wrapped so that errors.Is and errors.As still work. Never nil, and not only a new message.",
		},
		cases: func() []testCase {
			varied := attempts(3).retryOn(errConn, errBusy, errQuota)
			return slices.Concat(
				[]testCase{ifItRetries(each(attempts(2), checkLastError))},
				forAll(checkLastError,
					attempts(1),
					attempts(3).script(fails(errAuth)),
					varied.attempts(2).script(fails(errConn), fails(errBusy)),
					varied.script(fails(errConn), fails(errBusy), fails(errQuota)),
					varied.attempts(5).script(fails(errConn), fails(errBusy), fails(errAuth)).background(),
					varied.attempts(4).script(failsTimes(3), fails(errBusy)).deadline(time.Hour),
					attempts(3).retryOn().script(fails(errConn), fails(in(scenario.SameText, errConn))),
					attempts(3).retryOn().retryIf(scenario.AcceptsBusy).script(fails(errBusy), fails(errAuth)),
					attempts(2).script(fails(in(scenario.Wrapped, errConn))),
					attempts(2).script(fails(in(scenario.JoinedLast, errConn))),
					attempts(2).script(fails(in(scenario.Wrapped, errAuth))),
					attempts(3).script(fails(errConn), fails(in(scenario.Temporary, errAuth))),
					attempts(3).script(fails(in(scenario.UncomparableIs, errConn))),
				),
				forAll(checkLastError, slices.Concat(exhaustions(), filterings())...),
				[]testCase{ifGrowthIsTame(each(marathon(), checkLastError))},
			)
		},
	})
}

func checkLastError(r run) *finding {
	if !r.gaveUp() {
		return unmet("Do never gave up")
	}
	var found *finding
	switch {
	case r.Err.Nil:
		found = r.fail("every call failed, but Do returned a nil error")
	case !r.Err.IsLast:
		found = r.fail("errors.Is does not find the last error of fn in the result")
	case !r.Err.AsLast:
		found = r.fail("errors.As yields an earlier error, not the last one")
	default:
		return nil
	}
	return found.row("error", r.lastErr().String(), r.Err.Text)
}
