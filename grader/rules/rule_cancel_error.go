package rules

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var cancelErrorRule = Rule{
	ID:     cancelError,
	Stage:  Production,
	Points: 4,
	Statement: "When the context stops the retries, `errors.Is` finds `ctx.Err()` in the result, even if the " +
		"context has a custom cause. If `fn` was called, it finds the last error of `fn` as well.",
	Why: "\"Deadline exceeded\" says why the retries stopped. Only the last error says why they were " +
		"needed, and that is what someone on call has to know.",
	Hints: []string{
		"two things went wrong here: does the caller learn both?",
		"An error can wrap more than one. context.Cause(ctx) is not ctx.Err() when there is a custom cause.",
		"On every way out through the context after a call, return errors.Join(err, ctx.Err()), or use %w twice.",
	},
	FollowUp: Question{
		Ask:       "The log says only \"context deadline exceeded\". What is missing?",
		GoodReply: "The error that made it retry. Wrap both, so that errors.Is finds each.",
	},
	Values: []*space.Value{customCause},
	Examples: []space.Point{
		space.At(cancelledInPause1),
		space.At(cancelledInPause1, customCause),
		space.At(cancelledInPause2, errorsVary, noFilter),
		space.At(cancelledInCall2, errorsVary, noFilter),
		space.At(deadlineInPause2, errorsVary, noFilter),
		space.At(alreadyCancelled, customCause),
		space.At(cancelledInLastCall, refusedSecond),
	},
	Check: eachRun(checkCancelError),
	Situations: ifItRetries(&Situation{
		Arose: func(r *model.Run) bool {
			return r.GaveUp() && r.Err.Canceled && r.Last().Err == errConn && len(r.Calls) < r.WantCalls()
		},
		Missing: "the context never stopped the retries",
		Unless:  []*evidence.Symptom{lateCall},
	}),
}

var customCause = when(
	runValue(cancelError, space.Cause, "with a custom cause", func(r *scenario.Run) { r.Context.Cause = true }),
	contextEnds)

// contextEnds reports whether the context is meant to end before Do does.
func contextEnds(s scenario.Scenario) bool {
	c := space.Main(s).Context
	return c.Cancel != scenario.NoCancel || c.Deadline < 0 || c.At.Call > 0
}

var (
	reasonLost    = &evidence.Symptom{}
	lastErrorLost = &evidence.Symptom{}
)

func checkCancelError(r *model.Run) *evidence.Finding {
	calls := len(r.Calls)
	stopped := r.Interrupted() || r.AheadOfDeadline()
	if !stopped || !r.Returned() || calls > 0 && !r.GaveUp() {
		return nil
	}
	if calls >= r.WantCalls() {
		return checkLastFailureStays(r)
	}
	found := checkBothErrors(r)
	if found == nil || len(r.Uninterrupted().Calls) <= calls {
		return nil // it would have stopped here anyway, by a mistake of another kind
	}
	return found
}

func checkBothErrors(r *model.Run) *evidence.Finding {
	want := "context.Canceled"
	holds := r.Err.Canceled
	if r.Cancelled == scenario.Never || r.Cancelled > r.End {
		want = "context.DeadlineExceeded"
		holds = r.Err.DeadlineExceeded
	}
	switch {
	case r.Err.Nil:
		return reasonLost.In(r, "the context stopped the retries, but Do returned a nil error").Result(want)
	case !holds:
		return reasonLost.In(r, "errors.Is does not find ctx.Err() in the result").Result(want)
	case len(r.Calls) > 0 && !r.Err.IsLast:
		return lastErrorLost.In(r, "the context's error hides the last error of fn").
			Result("also " + r.Last().Err.String())
	}
	return nil
}

// checkLastFailureStays is for a failure that ends the retries anyway. Then only ctx.Err() is optional.
func checkLastFailureStays(r *model.Run) *evidence.Finding {
	if r.Err.IsLast || slices.ContainsFunc(r.Calls, r.Late) || !r.Uninterrupted().Err.IsLast {
		return nil
	}
	return lastErrorLost.In(r, "the context ended during the last call, and the error of that call was lost").
		Result(r.Last().Err.String())
}
