package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 5, ID: "retry-filter", Stage: Core, Points: 6,
		Statement: "An error is retried if, and only if, it matches `RetryOn`, or `RetryIf` accepts it, or neither is set. Each failure is judged on its own. `RetryIf` is given the very error that `fn` returned, and never nil.",
		Why:       "A bad request or a wrong password fails the same way every time. Retrying it wastes time, and can lock an account.",
		Hints: []string{
			"there are four cases: RetryOn set or not, RetryIf set or not",
			"Either one saying yes is enough. Only when both are unset is everything retried.",
			"Write retryable(err): true if RetryOn matches; else RetryIf's answer if there is one; else whether len(RetryOn) is 0.",
		},
		FollowUp: Question{
			"Which HTTP statuses would you retry?",
			"Those that time can cure: 429, 502, 503, 504. Never a 400, since the same request gets the same answer.",
		},
		needs: scenario.RetryOn | scenario.RetryIf,
		cases: func() []testCase {
			roomy := attempts(8).delay(100 * ms)
			byPredicate := roomy.retryOn().retryIf(scenario.AcceptsBusy)
			both := roomy.retryIf(scenario.AcceptsBusy)
			tellsApart := together([]scene{roomy.script(fails(errConn), succeeds), roomy.retryOn().script(fails(errConn), succeeds)},
				func(plays []play) *finding {
					if len(plays[0].run(0).Calls) < 2 && len(plays[1].run(0).Calls) < 2 {
						return unmet("Do never retried")
					}
					return first(plays, func(p play) *finding { return checkFilter(p.run(0)) })
				})
			cases := []testCase{tellsApart}
			for _, s := range slices.Concat([]scene{
				roomy.script(fails(errAuth)),
				roomy.script(fails(errConn), fails(errAuth)),
				roomy.script(failsTimes(4), fails(errAuth)).background(),
				roomy.script(failsTimes(2), fails(errAuth)).deadline(time.Hour),
				roomy.retryOn(errConn, errBusy, errQuota).script(fails(errQuota), fails(errBusy), fails(errConn), fails(errAuth)),
				roomy.emptyRetryOn().script(fails(errAuth), fails(errBusy), succeeds),
				byPredicate.script(fails(errAuth)),
				byPredicate.script(fails(errBusy), fails(errBusy), fails(errAuth)),
				byPredicate.script(fails(errBusy), succeeds),
				byPredicate.emptyRetryOn().script(fails(errBusy), fails(errAuth)),
				byPredicate.script(fails(in(scenario.Wrapped, errBusy)), fails(in(scenario.JoinedLast, errBusy)), succeeds),
				byPredicate.script(fails(errBusy), fails(in(scenario.SameText, errBusy))),
				byPredicate.script(fails(in(scenario.Wrapped, errAuth))),
				roomy.script(fails(in(scenario.Temporary, errAuth))),
				roomy.attempts(3).retryOn().then(scenario.Step{Err: errConn, Nested: true}, succeeds),
				both.script(fails(errConn), fails(errBusy), fails(errConn), fails(errAuth)),
				both.script(fails(errBusy), fails(errConn), succeeds),
				roomy.retryIf(scenario.AcceptsAll).script(fails(errAuth), succeeds),
			}, filterings(), exhaustions()) {
				cases = append(cases, filtering(s).
					given(roomy.retryOn().script(fails(errConn), succeeds), "", retried).optional())
			}
			late := marathon().attempts(80).script(failsTimes(70), fails(errAuth))
			return append(cases, ifGrowthIsTame(each(late, checkNothingElseRetried)))
		},
	})
}

// filtering leaves it to the attempts rule if Do stops where it would on any error.
func filtering(s scene) testCase {
	return together([]scene{attempts(8).delay(100*ms).script(failsTimes(6), succeeds), s}, func(plays []play) *finding {
		return first(plays[1].runs(), func(r run) *finding {
			if most := len(plays[0].run(0).Calls); most > 1 && len(r.Calls) >= most {
				return checkNothingElseRetried(r)
			}
			return checkFilter(r)
		})
	})
}

func checkFilter(r run) *finding {
	for _, seen := range r.Asked {
		if seen.Call == 0 && seen.Text == "<nil>" {
			return r.fail("RetryIf was called with nil").row("RetryIf gets", "an error", "nil")
		} else if seen.Call == 0 {
			return r.fail("RetryIf was given another error than the one fn returned").
				row("RetryIf gets", "fn's own", seen.Text)
		}
	}
	if found := checkNothingElseRetried(r); found != nil {
		return found
	}
	// Near the end of the attempts, or on an error that it has retried before,
	// Do may have stopped for a reason that the attempts rule judges.
	if n := len(r.Calls); r.gaveUp() && n < attemptsOf(r.Policy)-1 && retryable(r.Policy, r.lastErr()) && !r.failedAlikeBefore(n) {
		return r.fail("%s is retryable, but was not retried", r.lastErr()).decision(n, "retry", "give up")
	}
	return nil
}

func checkNothingElseRetried(r run) *finding {
	for n := 1; n < len(r.Calls) && r.failed(n); n++ {
		if err := r.Step(n).Err; !retryable(r.Policy, err) {
			return r.fail("%s is not retryable, but was retried", err).decision(n, "give up", "retry")
		}
	}
	return nil
}
