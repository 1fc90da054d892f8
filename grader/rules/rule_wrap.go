package rules

import (
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var wrapRule = Rule{
	ID:     wrap,
	Stage:  Core,
	Points: 4,
	Statement: "Each call of the wrapped function hands its own argument and context to `fn`, returns the " +
		"result, and starts afresh, with all its attempts and the first delay. `Wrap` itself calls nothing.",
	Why: "A wrapped function is made once and called for months. State that outlives a call makes the next " +
		"one start slow, or not retry at all.",
	Hints: []string{
		"what lives as long as the wrapped function, and what only as long as one call?",
		"A variable declared in Wrap, outside the function it returns, is shared by every call.",
		"Return a function that calls Do with its own ctx and a closure over its own argument. Wrap needs " +
			"nothing else.",
	},
	FollowUp: Question{
		Ask: "Which variables does the function that Wrap returns capture, and who shares them?",
		GoodReply: "The policy and fn, shared by every call and every goroutine. So counters and delays belong " +
			"inside the call.",
	},
	Needs:  []string{"Wrap"},
	Values: []*space.Value{throughWrap, sameArgument, zeroArgument, afterASuccess},
	Examples: []space.Point{
		space.At(throughWrap, succeedsSecond),
		space.At(throughWrap),
		space.At(throughWrap, inTurn(2)),
		space.At(throughWrap, inTurn(12), twoAttempts),
		space.At(throughWrap, afterASuccess),
		space.At(throughWrap, refusedSecond, inTurn(2)),
		space.At(throughWrap, sameArgument, inTurn(2)),
		space.At(throughWrap, sameArgument, afterASuccess),
		space.At(throughWrap, farDeadline),
		space.At(throughWrap, zeroArgument, interfaceTypes),
		space.At(throughWrap, zeroResult, succeedsAtOnce, interfaceTypes),
		space.At(throughWrap, zeroResult, succeedsAtOnce, pointerTypes),
		emptyPolicy.With(throughWrap, inTurn(2)),
	},
	Check: checkWrap,
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return r.Play.Wrapped && retried.Arose(r) },
		Missing: "the wrapped function never retried",
	}),
	Encloses: true,
}

var (
	throughWrap = enabling(value(wrap, space.Via, "through Wrap", func(s *scenario.Scenario) { s.Wrapped = true }))

	sameArgument = when(argumentOf("with the same argument each time", scenario.SharedArgument),
		func(s scenario.Scenario) bool { return len(s.Runs) > 1 })
	zeroArgument = argumentOf("with a zero argument", scenario.ZeroArgument)

	afterASuccess = afterAnother(attempts, "after a success",
		scenario.Run{Script: []scenario.Step{{Err: errConn}, {}}})
)

func argumentOf(name string, argument scenario.Argument) *space.Value {
	v := runValue(wrap, space.Argument, name, func(r *scenario.Run) { r.Argument = argument })
	return when(v, func(s scenario.Scenario) bool { return s.Wrapped })
}

var (
	wrapIsStub = &evidence.Symptom{
		Hint: "what could the function that Wrap returns call?",
		FollowUp: Question{
			Ask:       "You did not get to Wrap. How would you write it, now that you have Do?",
			GoodReply: "Return a function that calls Do with its own ctx and a closure over its argument.",
		},
	}
	wrapCalls     = &evidence.Symptom{Hint: "what runs when Wrap is called, and what only when its result is?"}
	otherArgument = &evidence.Symptom{}
	otherContext  = &evidence.Symptom{
		Hint: "follow ctx from the wrapped function through Do: which context does fn get?",
		FollowUp: Question{
			Ask:       "fn does not get the caller's context. What does a caller lose by that?",
			GoodReply: "Its deadline, its cancellation and its values, such as the trace. Pass ctx on as it came.",
		},
	}
)

func checkWrap(p *model.Play) *evidence.Finding {
	if !p.Wrapped {
		return nil
	}
	if p.CalledByWrap {
		return wrapCalls.In(p.Judged[0], "Wrap itself called fn or a callback, before the wrapped function was used").
			About(evidence.CallByWrap, 0)
	}
	return eachRun(checkHandOver)(p)
}

func checkHandOver(r *model.Run) *evidence.Finding {
	if len(r.Calls) == 0 && r.Err.Text == scenario.StubWrapError {
		return wrapIsStub.In(r, "Wrap is still the stub").About(evidence.EarlyReturn, 0)
	}
	for i, call := range r.Calls {
		if !call.OwnArgument {
			return otherArgument.In(r, "call %d of fn did not get the wrapped function's argument", i+1).
				About(evidence.CallInput, i+1)
		}
		if !call.OwnValue || call.Deadline != r.Context.Deadline && keepsDeadline(r, i+1) {
			return otherContext.In(r, "call %d of fn did not get the wrapped function's context", i+1).
				About(evidence.CallInput, i+1)
		}
	}
	return nil
}

// keepsDeadline asks Do alone about call n, which by chance it may not get to. A
// context that Do derives amiss is still the caller's, and is left to context-flow.
func keepsDeadline(r *model.Run, n int) bool {
	direct := r.Play.Vary(func(s *scenario.Scenario) { s.Wrapped = false }).Run(r.Index)
	differs := func(call scenario.Call) bool { return call.Deadline != r.Context.Deadline }
	return len(direct.Calls) >= n && !slices.ContainsFunc(direct.Calls, differs)
}
