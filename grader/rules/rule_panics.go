package rules

import (
	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var panicsRule = Rule{
	ID:        panics,
	Stage:     Production,
	Points:    2,
	Statement: "If `fn` panics, the caller of `Do` gets that panic with its value, and there is no retry.",
	Why: "A panic is a bug, not an outage. Retrying runs the bug again on half-changed state, and " +
		"swallowing it loses the stack.",
	Hints: []string{
		"whose business is a panic in fn?",
		"recover hides it, and a panic in another goroutine cannot be caught by your caller at all.",
		"Call fn directly, with no recover and no go statement.",
	},
	FollowUp: Question{
		Ask: "Why not treat a panic as one more failure?",
		GoodReply: "It signals a bug and may leave state half changed. Time will not cure it, and the caller " +
			"owns the decision to recover.",
	},
	Values: []*space.Value{
		panicsAtOnce,
		panicsIn("when call 2 panics with an error", 2, scenario.PanicError),
		panicsIn("when the last attempt has a runtime error", last, scenario.PanicRuntimeError),
		afterAnother(panics, "after a panic", scenario.Run{Script: []scenario.Step{{Panic: scenario.PanicString}, {}}}),
	},
	Examples: []space.Point{
		space.At(panicsAtOnce),
		space.At(panicsIn("when fn has a runtime error", 1, scenario.PanicRuntimeError)),
		space.At(panicsIn("when fn panics with a slice", 1, scenario.PanicSlice)),
	},
	Check: eachRun(checkPanic),
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return r.Ending == scenario.Passed },
		Missing: "no panic of fn came through",
	}),
}

var panicsAtOnce = panicsIn("when fn panics", 1, scenario.PanicString)

func panicsIn(name string, n int, with scenario.Panic) *space.Value {
	return outcome(panics, name, n, scenario.Step{Panic: with})
}

var panicMishandled = &evidence.Symptom{}

func checkPanic(r *model.Run) *evidence.Finding {
	n := firstThatDoesNotFail(r)
	switch {
	case n == 0 || r.Step(n).Succeeds() || r.Returned() && r.Tail() < 0:
		return nil
	case len(r.Calls) > n:
		return panicMishandled.In(r, "fn panicked and was called again").Decision(n, "panic", "call again")
	case r.Returned():
		return panicMishandled.In(r, "fn panicked, but Do returned as if it had not").
			Row("Do", "panics", "returns "+r.Err.Text).About(evidence.EarlyReturn, n)
	case r.Ending == scenario.Panicked:
		return panicMishandled.In(r, "the panic reached the caller with another value").
			Row("value", "fn's own", r.Panic).About(evidence.WrongResult, n)
	}
	return nil
}
