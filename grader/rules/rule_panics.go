package rules

import (
	"slices"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 19, ID: "panics", Stage: Production, Points: 2,
		Statement: "If `fn` panics, the caller of `Do` gets that panic with its value, and there is no retry.",
		Why:       "A panic is a bug, not an outage. Retrying runs the bug again on half-changed state, and swallowing it loses the stack.",
		Hints: []string{
			"whose business is a panic in fn?",
			"recover hides it, and a panic in another goroutine cannot be caught by your caller at all.",
			"Call fn directly, with no recover and no go statement.",
		},
		FollowUp: Question{
			"Why not treat a panic as one more failure?",
			"It signals a bug and may leave state half changed. Time will not cure it, and the caller owns the decision to recover.",
		},
		cases: func() []testCase {
			boom := scenario.Step{Panic: true}
			return slices.Concat(
				[]testCase{ifItRetries(each(attempts(3).script(boom, succeeds), checkPanic))},
				forAll(checkPanic,
					attempts(3).script(scenario.Step{Panic: true, Err: errConn}, succeeds),
					attempts(3).retryOn().script(fails(errConn), boom, succeeds).background(),
					attempts(3).script(failsTimes(2), boom).deadline(time.Hour),
					attempts(1).script(boom),
					attempts(3).script(boom).cancel(scenario.InCall, 1, 0),
				),
				variants(attempts(4).script(fails(errConn), scenario.Step{Panic: true, Err: errAuth}, succeeds), checkPanic),
			)
		},
	})
}

func checkPanic(r run) *finding {
	n := 1
	for !r.Step(n).Panic {
		n++
	}
	switch {
	case len(r.Calls) < n:
		return unmet("Do never made the call that panics")
	case len(r.Calls) > n:
		return r.fail("fn panicked and was called again").row("calls", strconv.Itoa(n), strconv.Itoa(len(r.Calls)))
	case r.returned():
		return r.fail("fn panicked, but Do returned as if it had not").row("Do", "panics", "returns "+r.Err.Text)
	case r.Ending == scenario.Panicked:
		return r.fail("the panic reached the caller with another value").row("value", "fn's own", r.Panic)
	}
	return nil
}
