package rules

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var wrappedErrorsRule = Rule{
	ID:     wrappedErrors,
	Stage:  Core,
	Points: 5,
	Statement: "`RetryOn` matches just as `errors.Is(err, entry)` does: through `%w`, `errors.Join` and `Is` " +
		"methods, also when an error's type is not comparable, and never by its text.",
	Why: "Real errors arrive wrapped by every layer they cross. With ==, retries stop silently on the day " +
		"that someone adds context to one.",
	Hints: []string{
		"an error may hold other errors: who in the standard library looks inside?",
		"Neither ==, a map, slices.Contains, the message nor a loop over errors.Unwrap sees every case.",
		"For each entry of RetryOn ask errors.Is(err, entry), with the arguments in that order.",
	},
	FollowUp: Question{
		Ask: "When do you use errors.Is, and when errors.As?",
		GoodReply: "Is finds a particular value anywhere in the tree. As finds a type, so that a field such as a " +
			"status code can be read.",
	},
	Needs: []string{"RetryOn"},
	Values: []*space.Value{
		wrappedError,
		shape(wrappedErrors, "with a deeply wrapped error", scenario.WrappedDeeply),
		shape(wrappedErrors, "with the error first in a join", scenario.JoinedFirst),
		shape(wrappedErrors, "with the error last in a join", scenario.JoinedLast),
		shape(wrappedErrors, "with a wrapped join", scenario.WrappedJoin),
		errorWithIs,
		uncomparableError,
		sameText,
		lookalike(wrappedErrors, "with an error that quotes another", scenario.Quoted),
		lookalike(wrappedErrors, "with an unrelated uncomparable error", scenario.Uncomparable),
	},
	Examples: []space.Point{
		space.At(wrappedError),
		space.At(errorWithIs),
		space.At(shape(wrappedErrors, "with two %w", scenario.WrappedTwice)),
		space.At(shape(wrappedErrors, "with an Is method that says no", scenario.WrapperWithIs)),
		space.At(uncomparableError, entryIn(scenario.UncomparableIs)),
		space.At(uncomparableError, entryIn(scenario.UncomparableIs), refusedSecond),
		space.At(lookalike(wrappedErrors, "with an unrelated uncomparable error", scenario.Uncomparable),
			entryIn(scenario.Uncomparable)),
		// errors.Is looks inside the error, and never inside the entry.
		space.At(entryIn(scenario.Wrapped)),
		space.At(entryIn(scenario.JoinedLast)),
		space.At(entryIn(scenario.IsMethod)),
	},
	Situations: ifItRetries(
		&Situation{
			Arose: func(r *model.Run) bool {
				return byRetryOn(r) && retried.Arose(r) && r.Step(1).Err.Form == scenario.Wrapped
			},
			Missing: "no error that RetryOn lists was retried",
			Unless:  []*evidence.Symptom{gaveUpEarly},
		},
		&Situation{
			Arose: func(r *model.Run) bool {
				return byRetryOn(r) && toldApart.Arose(r) && r.Last().Err.Form == scenario.SameText
			},
			Missing: "RetryOn does not yet tell one plain error from another",
			Unless:  toldApart.Unless,
		}),
}

var (
	wrappedError      = shape(wrappedErrors, "with a wrapped error", scenario.Wrapped)
	errorWithIs       = shape(wrappedErrors, "with an Is method", scenario.IsMethod)
	uncomparableError = shape(wrappedErrors, "with an uncomparable error", scenario.UncomparableIs)
	sameText          = lookalike(wrappedErrors, "with another error of the same text", scenario.SameText)
)

func entryIn(form scenario.Form) *space.Value {
	entry := in(form, errConn)
	unrelated := filterOf(retryFilter, "with only ErrBusy in RetryOn", scenario.NoPredicate, errBusy)
	listed := filterOf(wrappedErrors, "when RetryOn lists "+entry.String(), scenario.NoPredicate, entry)
	return standingFor(unrelated, listed)
}

// byRetryOn reports whether the run has a RetryOn that lists ErrConn.
func byRetryOn(r *model.Run) bool {
	policy := r.Play.Policy
	return slices.Contains(policy.RetryOn, errConn) && policy.RetryIf != scenario.AcceptsAll
}
