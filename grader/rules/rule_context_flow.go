package rules

import (
	"fmt"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var contextFlowRule = Rule{
	ID:     contextFlow,
	Stage:  Production,
	Points: 4,
	Statement: "`fn` runs with the caller's context, or one derived from it with the same values, deadline and " +
		"cancellation. `Do` waits for a call that is running, and its success counts even if the context ended " +
		"meanwhile. As long as the caller's context is live, `context.Canceled` or `context.DeadlineExceeded` " +
		"from `fn` is an ordinary error.",
	Why: "The context carries the deadline and the trace to the call. And one attempt timing out is the " +
		"very thing that a retry is for, so it must not be taken for the caller leaving.",
	Hints: []string{
		"who may say that the caller has gone: the error, or ctx?",
		"Pass ctx on as it is, call fn directly, with no go statement, and look at its result before you look at ctx.",
		"Write value, err := fn(ctx), return if err is nil, and decide about cancellation from ctx.Err() alone.",
	},
	FollowUp: Question{
		Ask: "fn returns DeadlineExceeded. Do you retry?",
		GoodReply: "That depends on whose deadline it was. If the caller's ctx.Err() is nil it was the attempt's " +
			"own, and the filter decides.",
	},
	Values: []*space.Value{
		ownContextError(errConn, scenario.DeadlineExceeded),
		ownContextError(errConn, scenario.Canceled),
		ownContextError(errAuth, scenario.DeadlineExceeded),
		ownContextError(errAuth, scenario.Canceled),
		cancelledInLastCall, deadlineInCall(1),
	},
	Examples: []space.Point{
		{},
		space.At(farDeadline),
		space.At(slowCalls, cancelledInCall1),
		space.At(slowCalls, cancelledInLastCall, succeedsAtOnce),
		space.At(slowCalls, cancelledInLastCall, succeedsLast),
		space.At(slowCalls, deadlineInCall(last), succeedsAtOnce),
		space.At(slowCalls, deadlineInCall(last), succeedsSecond),
		space.At(refusedSecond, ownContextError(errAuth, scenario.DeadlineExceeded)),
		space.At(refusedSecond, ownContextError(errAuth, scenario.Canceled)),
		space.At(refusedSecond, ownContextError(errAuth, scenario.DeadlineExceeded), noFilter),
		space.At(refusedSecond, ownContextError(errAuth, scenario.Canceled), noFilter),
	},
	Check: eachRun(checkContextFlow),
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return !r.Context.Background && retried.Arose(r) },
		Missing: "Do retried only with context.Background()",
		Unless:  []*evidence.Symptom{neverCalled, gaveUpEarly},
	}),
}

var cancelledInLastCall = cancelledInCall(contextFlow, "when ctx is cancelled in the last call", last)

// ownContextError has fn fail with a context's error while the caller's context is live.
func ownContextError(old scenario.Err, sentinel scenario.Sentinel) *space.Value {
	return standingFor(inPlaceOf(retryFilter, old, scenario.EOF), inPlaceOf(contextFlow, old, sentinel))
}

func deadlineInCall(n int) *space.Value {
	name := fmt.Sprint("with a deadline in call ", n)
	v := ending(contextFlow, name, n, func(s scenario.Scenario, c *scenario.Context) {
		run := space.Main(s)
		c.Deadline = model.EndOfCall(s.Policy, run, c.At.Call) - run.Step(c.At.Call).Takes/2 + aLittle
	})
	return when(v, func(s scenario.Scenario) bool { return space.Main(s).Step(1).Takes > 0 })
}

var (
	foreignContext = &evidence.Symptom{Hint: "which context does fn get, and how does it differ from the caller's?"}
	callAbandoned  = &evidence.Symptom{Hint: "who waits for a call that is still running when ctx ends?"}
	successLost    = &evidence.Symptom{Hint: "after a call, which do you look at first: its result, or ctx?"}

	eventOfCall = map[*evidence.Symptom]evidence.EventKind{
		foreignContext: evidence.CallInput,
		callAbandoned:  evidence.EarlyReturn,
	}
)

func checkContextFlow(r *model.Run) *evidence.Finding {
	for i, call := range r.Calls {
		if found := checkContextOfCall(r, i+1, call); found != nil {
			return found.About(eventOfCall[found.Symptom], i+1)
		}
	}
	n := len(r.Calls)
	if n == 0 || !r.Interrupted() || !r.Returned() || !r.Last().Succeeds() || r.Calls[n-1].AfterDone {
		return nil
	}
	if keptSuccess(r) || !keptSuccess(r.Uninterrupted()) {
		return nil
	}
	found := successLost.In(r, "call %d succeeded as the context ended, and its success was thrown away", n)
	if r.Err.Nil {
		return found.Row("value", valueText(r.ValueOf(n)), valueText(r.Value)).About(evidence.WrongResult, n)
	}
	return found.Result("nil")
}

func keptSuccess(r *model.Run) bool { return r.Err.Nil && r.Value == r.ValueOf(len(r.Calls)) }

func checkContextOfCall(r *model.Run, n int, call scenario.Call) *evidence.Finding {
	ended := r.ContextEnd()
	endedMeanwhile := ended != scenario.Never && !call.AfterDone && ended < call.End
	switch {
	case !call.OwnValue:
		return foreignContext.In(r, "in call %d, the context of fn had lost the caller's values", n)
	case call.Deadline != r.Context.Deadline:
		return foreignContext.In(r, "in call %d, the context of fn had another deadline than the caller's", n).
			Row("deadline", deadlineText(r.Context.Deadline), deadlineText(call.Deadline))
	case call.SawDone != scenario.Never && (ended == scenario.Never || call.SawDone < ended):
		return foreignContext.In(r, "in call %d, the context of fn ended while the caller's was live", n)
	case endedMeanwhile && call.SawDone != ended:
		return foreignContext.In(r, "in call %d, the end of the caller's context did not reach fn", n)
	case r.Returned() && (call.End == scenario.Never || r.End < call.End):
		return callAbandoned.In(r, "Do returned while call %d was still running", n)
	}
	return nil
}

func deadlineText(d time.Duration) string {
	if d == 0 {
		return "none"
	}
	return evidence.Brief(d)
}
