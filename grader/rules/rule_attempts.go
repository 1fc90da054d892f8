package rules

import (
	"slices"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 2, ID: "attempts", Stage: Core, Points: 6,
		Statement: "As long as every call fails with a retryable error, `fn` is called exactly `Attempts` times, counting the first.",
		Why:       "Each attempt is load on a service that is already in trouble, and three layers that each add one too many multiply it.",
		Hints: []string{
			"does Attempts count calls, or retries?",
			"Trace Attempts: 1 by hand. It means one call and no retry.",
			"Number the calls from 1, and give up when the call that just failed is number Attempts.",
		},
		FollowUp: Question{
			"Three services in a chain each make three attempts. What reaches the last one in an outage?",
			"27 calls for each request. Retry at one layer, or share a retry budget.",
		},
		needs: scenario.Attempts,
		cases: func() []testCase {
			cases := []testCase{together([]scene{attempts(3), attempts(3).retryOn()}, func(plays []play) *finding {
				if len(plays[0].run(0).Calls) == 1 {
					return checkAttempts(plays[1].run(0)) // the filter may be at fault, and has its own rule
				}
				return checkAttempts(plays[0].run(0))
			})}
			for _, s := range slices.Concat([]scene{
				attempts(1), attempts(2), attempts(5).background(),
				attempts(4).deadline(time.Hour),
				attempts(4).script(slowly(fails(errConn), 20*time.Hour)),
			}, exhaustions()) {
				cases = append(cases, ifItRetries(each(s, checkAttemptsIfRetryable)).optional())
			}
			// A deadline that leaves just enough time is no reason to give up.
			for _, s := range append([]scene{attempts(4).deadline(7*second + 100*ms)}, closeCalls()...) {
				cases = append(cases, each(s, checkAttempts).given(s.deadline(time.Hour), "",
					func(r run) bool { return checkAttempts(r) == nil && checkBackoff(r) == nil }).optional())
			}
			return append(cases, ifGrowthIsTame(each(marathon(), checkAttemptsIfRetryable)))
		},
	})
}

func checkAttempts(r run) *finding {
	want := r.wantCalls()
	if len(r.Calls) == want || r.Ending == scenario.Stuck && len(r.Calls) < want {
		return nil // a hang is reported as one
	}
	if want < attemptsOf(r.Policy) && len(r.Calls) > want {
		return unmet("Do called again after a success")
	}
	if r.Context.Deadline != 0 && len(r.Calls) < want {
		return r.fail("fn was called %s, though the deadline left time for %d", r.countCalls(), want).
			row("calls", strconv.Itoa(want), strconv.Itoa(len(r.Calls))).hinting("would the very next pause really outlast the deadline?")
	}
	return r.fail("fn was called %s, with Attempts: %d", r.countCalls(), attemptsOf(r.Policy)).
		row("calls", strconv.Itoa(want), strconv.Itoa(len(r.Calls)))
}

// checkAttemptsIfRetryable leaves it to retry-filter if Do stopped at the first sight of a new error.
func checkAttemptsIfRetryable(r run) *finding {
	if n := len(r.Calls); n > 0 && n < attemptsOf(r.Policy)-1 && len(r.Policy.RetryOn) > 1 && !r.failedAlikeBefore(n) {
		return unmet("an error in RetryOn was not retried")
	}
	return checkAttempts(r)
}
