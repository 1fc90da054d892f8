package rules

import (
	"fmt"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var successRule = Rule{
	ID:     success,
	Stage:  Core,
	Points: 5,
	Statement: "The first call starts at once. As soon as a call succeeds, `Do` returns that call's value and a " +
		"nil error, and makes no further call.",
	Why: "Nearly every call succeeds first time. A wait on that path slows all traffic, and a second call " +
		"after a success does the work twice.",
	Hints: []string{
		"follow the path on which nothing goes wrong",
		"A pause belongs after a failure, not before a call. Only the error says whether a call succeeded.",
		"In the loop, call fn first. If its error is nil, return its value and nil on the next line.",
	},
	FollowUp: Question{
		Ask:       "What does your code cost a caller whose first call succeeds?",
		GoodReply: "One call and nothing else: no pause, no timer, and the value returned as it came.",
	},
	Values: []*space.Value{
		succeedsAtOnce, succeedsSecond, succeedsLast, zeroResult,
		interfaceTypes, pointerTypes, sliceTypes, backgroundContext, justEnoughTime,
	},
	Examples: []space.Point{
		space.At(succeedsAtOnce),
		space.At(succeedsSecond),
		space.At(succeedsAtOnce, zeroResult),
		space.At(succeedsAtOnce, interfaceTypes),
		space.At(succeedsAtOnce, zeroResult, interfaceTypes),
		space.At(succeedsAtOnce, zeroResult, pointerTypes),
		space.At(succeedsAtOnce, zeroResult, sliceTypes),
		space.At(succeedsAtOnce, justEnoughTime),
		longRun.With(succeedsLast),
	},
	Check: eachRun(checkSuccess),
	Situations: []*Situation{called, {
		Arose:   func(r *model.Run) bool { return r.Returned() && len(r.Calls) > 0 && r.Last().Succeeds() },
		Missing: "Do never returned after a success",
	}},
}

var (
	succeedsAtOnce = outcome(success, "when the first call succeeds", 1, scenario.Step{})
	succeedsSecond = outcome(success, "when call 2 succeeds", 2, scenario.Step{})
	succeedsLast   = enabling(outcome(success, "when the last attempt succeeds", last, scenario.Step{}))

	zeroResult = when(
		stepValue(success, space.Result, "with a zero result", func(step *scenario.Step) {
			step.Zero = step.Succeeds()
		}),
		func(s scenario.Scenario) bool { return finalStep(s).Succeeds() })

	interfaceTypes = typesOf("with an interface type", scenario.Interfaces)
	pointerTypes   = typesOf("with a pointer type", scenario.Pointers)
	sliceTypes     = typesOf("with a slice type", scenario.Slices)

	backgroundContext = runValue(success, space.Context, "with context.Background()",
		func(r *scenario.Run) { r.Context.Background = true })

	// A deadline that leaves just enough time is no reason to give up or to hurry.
	justEnoughTime = when(
		value(success, space.Context, "with just enough time", func(s *scenario.Scenario) {
			run := space.Main(*s)
			run.Context.Deadline = model.Scale(model.EndOfCall(s.Policy, run, space.Calls(*s)), 1.01) + aLittle
		}),
		func(s scenario.Scenario) bool { return s.Policy.Clock != scenario.StoppableClock })
)

func typesOf(name string, types scenario.Types) *space.Value {
	return value(success, space.Types, name, func(s *scenario.Scenario) { s.Types = types })
}

var (
	neverCalled = &evidence.Symptom{
		Hint:     "what stands between the top of Do and the first call of fn?",
		YieldsTo: []string{attempts, backoff, retryFilter, defaults},
	}
	refusedValid = &evidence.Symptom{
		Hint:          neverCalled.Hint,
		YieldsTo:      neverCalled.YieldsTo,
		InLaterStages: invalidPolicy,
	}

	startedLate  = &evidence.Symptom{Hint: "what comes first: a wait, or a call?"}
	calledAgain  = &evidence.Symptom{Hint: "what alone says that a call succeeded, and what ends the loop then?"}
	spoiltResult = &evidence.Symptom{}
	lingered     = &evidence.Symptom{}
)

func checkSuccess(r *model.Run) *evidence.Finding {
	if len(r.Calls) == 0 {
		return checkNoCall(r)
	}
	if start := r.Calls[0].Start; start != 0 {
		return startedLate.In(r, "the first call did not start at once").Span("first call", 0, start).
			About(evidence.ExtraWait, 0)
	}
	n := firstThatDoesNotFail(r)
	switch {
	case n == 0 || !r.Step(n).Succeeds() || r.Interrupted():
		return nil
	case len(r.Calls) > n:
		return calledAgain.In(r, "fn was called again after call %d succeeded", n).Decision(n, "return", "call again")
	case !r.Returned():
		return nil
	case !r.Err.Nil:
		return spoiltResult.In(r, "call %d succeeded, but Do returned an error", n).Result("nil")
	case r.Value != r.ValueOf(n):
		return spoiltResult.In(r, "Do did not return the value of the call that succeeded").
			Row("value", valueText(r.ValueOf(n)), valueText(r.Value)).About(evidence.WrongResult, n)
	case r.Tail() != 0:
		return lingered.In(r, "Do waited after a call succeeded").Span("then waits", 0, r.Tail()).
			About(evidence.ExtraWait, n)
	}
	return nil
}

func checkNoCall(r *model.Run) *evidence.Finding {
	switch {
	case !r.Returned() || r.Interrupted() || r.Err.Text == scenario.StubWrapError:
		return nil
	case r.Err.Nil:
		return neverCalled.In(r, "Do never called fn").Calls(r.WantCalls())
	}
	return refusedValid.In(r, "Do never called fn, though the policy is valid").
		Calls(r.WantCalls()).Row("error", "none yet", r.Err.Text)
}

// firstThatDoesNotFail returns the number of such a call, or 0 if none was made.
func firstThatDoesNotFail(r *model.Run) int {
	for n := 1; n <= len(r.Calls); n++ {
		if !r.Step(n).Fails() {
			return n
		}
	}
	return 0
}

func valueText(number int) string {
	switch {
	case number == 0:
		return "the zero value"
	case number > 100:
		return fmt.Sprint("call ", number-100, "'s")
	}
	return "another"
}
