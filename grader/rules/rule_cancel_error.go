package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 15, ID: "cancel-error", Stage: Production, Points: 4,
		Statement: "When the context stops the retries, `errors.Is` finds `ctx.Err()` in the result, even if the context has a custom cause. If `fn` was called, it finds the last error of `fn` as well.",
		Why:       "\"Deadline exceeded\" says why the retries stopped. Only the last error says why they were needed, and that is what someone on call has to know.",
		Hints: []string{
			"two things went wrong here: does the caller learn both?",
			"An error can wrap more than one. context.Cause(ctx) is not ctx.Err() when there is a custom cause.",
			"On every way out through the context after a call, return errors.Join(err, ctx.Err()), or use %w twice.",
		},
		FollowUp: Question{
			"The log says only \"context deadline exceeded\". What is missing?",
			"The error that made it retry. Wrap both, so that errors.Is finds each.",
		},
		buildsOn: []string{"last-error", "cancel-before-call", "cancel-during-pause"},
		cases: func() []testCase {
			wide := attempts(6).retryOn(errConn, errBusy).script(fails(errConn), fails(errBusy))
			ifBothAreRetried := func(cases []testCase) []testCase {
				for i, c := range cases {
					cases[i] = c.given(wide.attempts(4), "", func(r run) bool { return len(r.Calls) > 2 }).optional()
				}
				return cases
			}
			return slices.Concat(
				[]testCase{each(attempts(6).cancelInPause(1), checkCancelError)},
				ifBothAreRetried(forAll(checkCancelError,
					wide.cancelled(),
					wide.cancelled().withCause(),
					wide.deadline(-second),
					wide.deadline(-second).withCause(),
					wide.cancelInPause(2),
					wide.cancelInPause(1).withCause(),
					wide.deadline(300*ms),
					wide.deadline(2*second).withCause(),
					wide.deadline(time.Hour).cancelInPause(3),
					wide.cancel(scenario.InCall, 1, 0),
					wide.cancel(scenario.InCall, 2, 0).withCause(),
					wide.script(slowly(fails(errConn), second)).deadline(500*ms),
					wide.onRetry().cancel(scenario.InOnRetry, 2, 0),
					wide.script(fails(in(scenario.Wrapped, errConn))).cancelInPause(1),
					wide.deadline(300*ms).cancel(scenario.InCall, 1, 0),
					wide.retryOn().script(fails(scenario.Err{Sentinel: scenario.DeadlineExceeded})).cancelInPause(1),
					wide.retryOn().script(fails(scenario.Err{Sentinel: scenario.Canceled})).deadline(300*ms),
					wide.cancelAsPauseEnds(2).withCause().times(selectRepeats),
				)),
				forAll(checkCancelError, interruptions()...),
				variants(attempts(6).cancelInPause(2), checkCancelError),
				overMedleys(checkCancelError),
				[]testCase{
					ifGrowthIsTame(each(lateCancel(), checkCancelError)),
					lastFailureStays(attempts(2)),
					lastFailureStays(attempts(4).script(fails(errConn), fails(errAuth))),
				},
			)
		},
	})
}

// lastFailureStays cancels during a call that ends the retries anyway. Then only ctx.Err() is optional.
func lastFailureStays(s scene) testCase {
	return each(s.cancel(scenario.InCall, 2, 0), func(r run) *finding {
		if r.gaveUp() && len(r.Calls) == 2 && r.Calls[1].SawDone != scenario.Never && !r.Err.IsLast {
			return r.fail("the context ended during the last call, and that call's error was lost").
				row("error", r.lastErr().String(), r.Err.Text)
		}
		return nil
	}).given(s, "", func(r run) bool { return checkLastError(r) == nil }).optional()
}

func checkCancelError(r run) *finding {
	ended, calls := r.contextEnd(), len(r.Calls)
	cutShort := calls == 0 || r.gaveUp() && calls < r.wantCalls()-1
	noticed := ended != scenario.Never && r.End >= ended
	if r.Context.Deadline > 0 && r.Cancelled == scenario.Never && calls > 0 {
		// It may give up ahead of the deadline. If the error is new, or a context's, that may be why instead.
		ahead := r.End+windowAround(base(r.Policy, calls), r.Policy).low > ended
		familiar := r.failedAlikeBefore(calls) || slices.Index(r.Policy.RetryOn, r.lastErr()) == 0
		noticed = noticed || ahead && (familiar || r.Err.DeadlineExceeded) && r.lastErr().Sentinel < scenario.Canceled
	}
	if !r.returned() || !cutShort || !noticed {
		return unmet("the context never stopped the retries")
	}
	want, holds := "context.Canceled", r.Err.Canceled
	if r.Cancelled == scenario.Never {
		want, holds = "context.DeadlineExceeded", r.Err.DeadlineExceeded
	}
	switch {
	case r.Err.Nil:
		return r.fail("the context stopped the retries, but Do returned a nil error").row("error", want, "nil")
	case !holds && r.Context.Cause:
		return r.fail("errors.Is does not find ctx.Err() in the result").row("error", want, r.Err.Text).
			hinting("is the cause of a context the same thing as its Err?")
	case !holds:
		return r.fail("errors.Is does not find ctx.Err() in the result").row("error", want, r.Err.Text)
	case calls > 0 && !r.Err.IsLast:
		return r.fail("the context's error hides the last error of fn").row("error", "also "+r.lastErr().String(), r.Err.Text)
	}
	return nil
}
