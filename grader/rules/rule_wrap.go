package rules

import (
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 9, ID: "wrap", Stage: Core, Points: 4,
		Statement: "Each call of the wrapped function hands its own argument and context to `fn`, returns the result, and starts afresh, with all its attempts and the first delay. `Wrap` itself calls nothing.",
		Why:       "A wrapped function is made once and called for months. State that outlives a call makes the next one start slow, or not retry at all.",
		Hints: []string{
			"what lives as long as the wrapped function, and what only as long as one call?",
			"A variable declared in Wrap, outside the function it returns, is shared by every call.",
			"Return a function that calls Do with its own ctx and a closure over its own argument. Wrap needs nothing else.",
		},
		FollowUp: Question{
			"Which variables does the function that Wrap returns capture, and who shares them?",
			"The policy and fn, shared by every call and every goroutine. So counters and delays belong inside the call.",
		},
		needs: scenario.Wrap,
		cases: func() (cases []testCase) {
			for _, s := range []scene{
				attempts(3).script(fails(errConn), succeeds),
				attempts(3),
				attempts(3).then(fails(errConn)),
				attempts(3).script(succeeds).then(succeeds),
				attempts(4).script(failsTimes(2), succeeds).then(fails(errConn)).deadline(time.Hour).then(fails(errConn), succeeds),
				attempts(4).script(fails(errConn), fails(errAuth)).then(fails(errConn)).background().then(succeeds),
				attempts(5).delay(70*ms).multiplier(3).retryOn().retryIf(scenario.AcceptsBusy).
					script(fails(errBusy), fails(errAuth)).then(slowly(fails(errBusy), second)),
				attempts(0).delay(0).multiplier(0).maxDelay(0).nilClock().then(fails(errConn)),
				attempts(2).times(12),
			} {
				c := ifItRetries(against(s, s.wrapped(), checkWrap))
				if s.Policy.NilClock { // the defaults have a rule of their own
					c = c.given(s, "", run.returned).optional()
				}
				cases = append(cases, c)
			}
			return cases
		},
	})
}

func checkWrap(direct control, p play) *finding {
	if p.CalledByWrap {
		return p.fail("Wrap itself called fn or a callback, before the wrapped function was used")
	}
	if r := p.run(0); len(r.Calls) == 0 && r.Err.Text == scenario.StubWrapError {
		return p.fail("Wrap is still the stub").hinting("what could the function that Wrap returns call?")
	}
	handsOver := func(r run) *finding {
		want := direct.run(r.index)
		for i, call := range r.Calls[:min(len(r.Calls), len(want.Calls))] {
			if !call.OwnArgument {
				return r.fail("call %d of fn did not get the wrapped function's argument", i+1)
			}
			// A deadline that Do itself mishandles is left to context-flow.
			flows := want.Calls[i].OwnValue && want.Calls[i].Deadline == r.Context.Deadline
			if flows && (!call.OwnValue || call.Deadline != r.Context.Deadline) {
				return r.fail("call %d of fn did not get the wrapped function's context", i+1)
			}
		}
		return nil
	}
	if found := first(p.runs(), handsOver); found != nil {
		return found
	}
	return alike("through Wrap")(direct, p)
}
