package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 3, ID: "backoff", Stage: Core, Points: 7,
		Statement: "Pause n lasts its base, `Delay × Multiplier^(n-1)`, however long the calls take. A fractional `Multiplier` works, and so does 1.",
		Why:       "A short first pause rides out a blip. Growing ones take the pressure off a service that needs time to recover.",
		Hints: []string{
			"work out the first three pauses by hand: which power of Multiplier is each?",
			"The first pause is Delay itself. In Go, ^ is XOR, and time.Duration(1.5) is 1.",
			"Multiply as float64 and convert once: float64(Delay) times math.Pow(Multiplier, n-1).",
		},
		FollowUp: Question{
			"Why should the pause grow at all?",
			"The length of the outage is unknown. Growth retries soon after a blip, yet the load falls off quickly in a long one.",
		},
		needs: scenario.Delay | scenario.Multiplier,
		cases: func() []testCase {
			return slices.Concat(
				[]testCase{each(attempts(4), func(r run) *finding {
					if found := checkBackoff(r); found != nil || r.pauses() > 1 {
						return found
					}
					return unmet("Do never paused twice")
				})},
				forAll(checkBackoff,
					attempts(3).delay(500*ms),
					attempts(4).multiplier(3).background(),
					attempts(4).multiplier(1.5),
					attempts(4).multiplier(1),
					attempts(4).script(slowly(fails(errConn), 300*ms)),
					attempts(4).script(slowly(fails(errConn), 20*time.Hour)),
					attempts(5).deadline(time.Hour),
					attempts(5).delay(10*ms).multiplier(10),
					attempts(6).delay(10*ms).multiplier(1.5),
					attempts(4).delay(12345678),
					attempts(5).maxDelay(8100*ms),
					twice(),
					attempts(7).delay(500*ms),
					attempts(12).delay(10*ms),
				),
				forAll(checkBackoff, slices.Concat(exhaustions(), recoveries(), closeCalls(), []scene{marathon()})...),
				[]testCase{beforeDeadline(attempts(4).deadline(2500 * ms)), beforeDeadline(attempts(4).deadline(700 * ms))},
			)
		},
	})
}

// beforeDeadline catches a pause that is cut short to fit in one more call. What
// Do does once the deadline has come, even crashing, is for later stages to judge.
func beforeDeadline(s scene) testCase {
	return testCase{scenes: []scene{s}, check: func(plays []play) *finding {
		r := plays[0].run(0)
		for n := 1; n <= r.pauses() && !r.Calls[n].AfterDone; n++ {
			if want := base(r.Policy, n); !near(r.pause(n), want) {
				return r.fail("with a deadline near, pause %d lasted %s instead of %s", n, brief(r.pause(n)), brief(want)).
					atPause(n, want).hinting("a pause that will not fit may be waited for or given up on: which is this?")
			}
		}
		return nil
	}}
}

func checkBackoff(r run) *finding {
	if len(r.Calls) == 0 && r.returned() {
		if r.Policy.Multiplier == 1 || r.Policy.Multiplier == 1.5 {
			return r.fail("Do made no call with Multiplier: %g", r.Policy.Multiplier)
		}
		return nil
	}
	for n := 1; n <= min(r.pauses(), attemptsOf(r.Policy)-1); n++ {
		if want := base(r.Policy, n); !near(r.pause(n), want) {
			return r.fail("pause %d lasted %s instead of %s", n, brief(r.pause(n)), brief(want)).atPause(n, want)
		}
	}
	return nil
}
