package rules

import (
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 1, ID: "success", Stage: Core, Points: 5,
		Statement: "The first call starts at once. As soon as a call succeeds, `Do` returns that call's value and a nil error, and makes no further call.",
		Why:       "Nearly every call succeeds first time. A wait on that path slows all traffic, and a second call after a success does the work twice.",
		Hints: []string{
			"follow the path on which nothing goes wrong",
			"A pause belongs after a failure, not before a call. Only the error says whether a call succeeded.",
			"In the loop, call fn first. If its error is nil, return its value and nil on the next line.",
		},
		FollowUp: Question{
			"What does your code cost a caller whose first call succeeds?",
			"One call and nothing else: no pause, no timer, and the value returned as it came.",
		},
		cases: func() []testCase {
			cases := append([]testCase{each(attempts(3).script(succeeds), checkSuccess)}, forAll(checkSuccess,
				attempts(1).script(succeeds),
				attempts(3).script(scenario.Step{Zero: true}),
				attempts(3).script(slowly(succeeds, time.Minute)).background(),
				attempts(3).script(succeeds).deadline(10*ms),
				attempts(3).retryOn().script(succeeds),
				attempts(3).retryOn().retryIf(scenario.AcceptsNone).script(succeeds),
			)...)
			// A crash or hang on the way to a later success is for other rules to report.
			for _, s := range append([]scene{
				oneRetry(),
				attempts(3).script(failsTimes(2), succeeds),
				attempts(4).script(fails(errConn), scenario.Step{Zero: true}).deadline(time.Hour),
				oneRetry().retryIf(scenario.AcceptsAll),
			}, recoveries()...) {
				cases = append(cases, each(s, checkSuccess).given(oneRetry(), "", retried).optional())
			}
			return append(cases, ifGrowthIsTame(each(marathon().script(failsTimes(70), succeeds), checkSuccess)))
		},
	})
}

func checkSuccess(r run) *finding {
	if len(r.Calls) == 0 {
		return r.fail("Do never called fn").row("calls", "1 or more", "0")
	}
	if start := r.Calls[0].Start; start != 0 {
		return r.fail("the first call did not start at once").span("first call", 0, start)
	}
	n := 1
	for r.failed(n) {
		n++
	}
	switch {
	case len(r.Calls) < n:
		return unmet("Do gave up before the call that succeeds")
	case len(r.Calls) > n:
		return r.fail("fn was called again after call %d succeeded", n).row("calls", strconv.Itoa(n), strconv.Itoa(len(r.Calls)))
	case !r.returned():
		return unmet("Do did not return")
	case !r.Err.Nil:
		return r.fail("call %d succeeded, but Do returned an error", n).row("error", "nil", r.Err.Text)
	case r.Value != r.ValueOf(n):
		return r.fail("Do did not return the value of the call that succeeded").
			row("value", strconv.Itoa(r.ValueOf(n)), strconv.Itoa(r.Value))
	case r.tail() != 0:
		return r.fail("Do waited after a call succeeded").span("then waits", 0, r.tail())
	}
	return nil
}
