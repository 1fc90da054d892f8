package rules

import (
	"fmt"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var retryFilterRule = Rule{
	ID:     retryFilter,
	Stage:  Core,
	Points: 6,
	Statement: "An error is retried if, and only if, it matches `RetryOn`, or `RetryIf` accepts it, or neither " +
		"is set. Each failure is judged on its own. `RetryIf` is given the very error that `fn` returned, and " +
		"never nil.",
	Why: "A bad request or a wrong password fails the same way every time. Retrying it wastes time, and " +
		"can lock an account.",
	Hints: []string{
		"there are four cases: RetryOn set or not, RetryIf set or not",
		"Either one saying yes is enough. Only when both are unset is everything retried.",
		"Write retryable(err): true if RetryOn matches; else RetryIf's answer if there is one; else whether " +
			"len(RetryOn) is 0.",
	},
	FollowUp: Question{
		Ask: "Which HTTP statuses would you retry?",
		GoodReply: "Those that time can cure: 429, 502, 503, 504. Never a 400, since the same request gets the " +
			"same answer.",
	},
	Needs: []string{"RetryOn", "RetryIf"},
	Values: []*space.Value{
		refusedAtOnce, refusedSecond, refusedNextToLast, errorsVary, looksTemporary,
		noFilter, emptyRetryOn(scenario.NoPredicate), onlyRetryIf, emptyRetryOn(scenario.AcceptsConn),
		severalEntries, retryOnAndRefusingPredicate, onlyThePredicateAccepts, nilEntry,
		filterOf(retryFilter, "with a RetryIf that accepts all", scenario.AcceptsAll, errBusy),
		filterOf(retryFilter, "with only a nil entry in RetryOn", scenario.NoPredicate, scenario.Err{}),
		looksLasting,
		inPlaceOf(retryFilter, errConn, scenario.EOF), inPlaceOf(retryFilter, errAuth, scenario.EOF),
		errorOfAnotherDo,
	},
	Examples: []space.Point{
		space.At(refusedAtOnce),
		space.At(refusedAtOnce, onlyRetryIf),
		space.At(errorsVary, severalEntries),
		space.At(succeedsAtOnce, onlyRetryIf),
		space.At(wrappedError, onlyRetryIf),
		longRun.With(refusedNextToLast),
	},
	Check:      eachRun(checkFilter),
	Situations: ifItRetries(toldApart),
}

var toldApart = &Situation{
	Arose: func(r *model.Run) bool {
		calls := len(r.Calls)
		return stopped(r) && calls == r.WantCalls() && calls < r.Want.Attempts-1
	},
	Missing: "Do never stopped at an error that is not retryable",
	Unless:  []*evidence.Symptom{retriedAnyway},
}

var (
	refusal           = scenario.Step{Err: errAuth}
	refusedAtOnce     = outcome(retryFilter, "when the first call fails with ErrAuth", 1, refusal)
	refusedSecond     = enabling(outcome(retryFilter, "when call 2 fails with ErrAuth", 2, refusal))
	refusedNextToLast = outcome(retryFilter, "when a late call fails with ErrAuth", nextToLast, refusal)

	errorsVary = runValue(retryFilter, space.Outcome, "when the errors vary", func(r *scenario.Run) {
		r.Script = []scenario.Step{{Err: errConn}, {Err: errBusy}, {Err: errConn}, {Err: errQuota}}
	})
	looksTemporary = lookalike(retryFilter, "with an error that says it is temporary", scenario.Temporary)
	looksLasting   = standingFor(wrappedError,
		shape(retryFilter, "with an error that says it is not temporary", scenario.NotTemporary))

	noFilter       = enabling(filterOf(retryFilter, "with neither RetryOn nor RetryIf", scenario.NoPredicate))
	onlyRetryIf    = enabling(filterOf(retryFilter, "with only RetryIf", scenario.AcceptsConn))
	severalEntries = filterOf(retryFilter, "with several entries in RetryOn",
		scenario.NoPredicate, errQuota, errConn, errBusy, errConn)
	nilEntry = filterOf(retryFilter, "with a nil entry in RetryOn",
		scenario.NoPredicate, errQuota, scenario.Err{}, errConn)

	retryOnAndRefusingPredicate = filterOf(retryFilter, "when only RetryOn accepts", scenario.AcceptsNone, errConn)
	onlyThePredicateAccepts     = filterOf(retryFilter, "when only RetryIf accepts", scenario.AcceptsConn, errBusy)

	// An error that Do has given up on is, to the Do around it, an error like any other.
	errorOfAnotherDo = standingFor(wrappedError, when(
		stepValue(retryFilter, space.Shape, "with the error of another Do", func(step *scenario.Step) {
			step.Secondhand = step.Fails()
		}),
		func(s scenario.Scenario) bool { return space.Main(s).Script[0].Secondhand }))
)

func emptyRetryOn(retryIf scenario.Predicate) *space.Value {
	name := "with an empty RetryOn"
	if retryIf != scenario.NoPredicate {
		name += " and a RetryIf"
	}
	return filterOf(retryFilter, name, retryIf, []scenario.Err{}...)
}

// lookalike fails the first call with an error that only seems to be ErrConn.
func lookalike(rule, name string, form scenario.Form) *space.Value {
	return standingFor(refusedAtOnce, outcome(rule, name, 1, scenario.Step{Err: in(form, errConn)}))
}

// inPlaceOf swaps a sentinel for one that an answer could know by name, in the script and in RetryOn.
func inPlaceOf(rule string, old scenario.Err, sentinel scenario.Sentinel) *space.Value {
	name := fmt.Sprint("when fn fails with ", scenario.Err{Sentinel: sentinel})
	if old != errConn {
		name = fmt.Sprint("when a call fails with ", scenario.Err{Sentinel: sentinel})
	}
	v := value(rule, space.Sentinel, name, func(s *scenario.Scenario) {
		for i, step := range space.Main(*s).Script {
			if step.Err == old {
				space.Main(*s).Script[i].Err.Sentinel = sentinel
			}
		}
		for i, entry := range s.Policy.RetryOn {
			if entry == old {
				s.Policy.RetryOn[i].Sentinel = sentinel
			}
		}
	})
	return when(v, func(s scenario.Scenario) bool {
		return space.Main(s).Step(1).Err.Sentinel == sentinel || finalStep(s).Err.Sentinel == sentinel
	})
}

var (
	retriedAnyway = &evidence.Symptom{YieldsTo: []string{wrappedErrors, defaults}}
	askedAmiss    = &evidence.Symptom{Hint: "what does Do pass to RetryIf, and when?"}
)

// tookFailuresOnly reports whether Do has not mistaken a success or a panic for a failure, and made up an error for it.
func tookFailuresOnly(r *model.Run) bool {
	n := firstThatDoesNotFail(r)
	return n == 0 || n == len(r.Calls) && r.Returned() && r.Err.Nil
}

// checkFilter leaves it to the attempts check to see that a retryable error was not retried.
func checkFilter(r *model.Run) *evidence.Finding {
	for i, seen := range r.Asked {
		switch {
		case seen.Call > 0:
		case seen.Text == "<nil>":
			return askedAmiss.In(r, "RetryIf was called with nil").Row("RetryIf gets", "an error", "nil").
				About(evidence.RetryIfInput, i+1)
		case !r.Interrupted() && tookFailuresOnly(r):
			return askedAmiss.In(r, "RetryIf was given another error than the one fn returned").
				Row("RetryIf gets", "fn's own", seen.Text).About(evidence.RetryIfInput, i+1)
		}
	}
	n := r.WantCalls()
	step := r.Step(n)
	if len(r.Calls) <= n || n >= r.Want.Attempts || !step.Fails() {
		return nil
	}
	found := retriedAnyway.In(r, "%s is not retryable, but was retried", step.Err)
	if step.Err.Form == scenario.Temporary {
		found.Hint = "who says whether an error is retried: the policy, or a method of the error?"
	}
	return found.Decision(n, "give up", "retry")
}
