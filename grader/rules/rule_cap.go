package rules

import (
	"slices"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 11, ID: "cap", Stage: Production, Points: 6,
		Statement: "No pause is longer than `MaxDelay` or its default, by even 1ns: not the first pause, and not a jittered one. Without jitter, pauses that have reached it stay there however many attempts follow, and nothing overflows.",
		Why:       "Doubling from 1s passes an hour at the 13th pause and overflows at the 35th. An overflowed pause is negative, so the client hammers a service that is down.",
		Hints: []string{
			"where does the growth stop?",
			"Apply the cap to every pause, the first too, and again after jitter. A Duration that has overflowed is negative, and passes any cap.",
			"Compare with float64(MaxDelay) while the pause is still a float64, and convert only what is below it.",
		},
		FollowUp: Question{
			"What is the 40th pause in your code, starting from 1s?",
			"The cap. Uncapped, 2^39 seconds overflows a Duration, so the limit is applied before converting.",
		},
		needs:    scenario.Attempts | scenario.Delay | scenario.Multiplier | scenario.MaxDelay,
		buildsOn: []string{"backoff", "defaults"},
		cases: func() []testCase {
			cases := []testCase{ifItRetries(capped(attempts(5).maxDelay(3 * second)))}
			for _, s := range slices.Concat([]scene{
				attempts(3).delay(5 * second).maxDelay(3 * second),
				attempts(3).multiplier(1).delay(5 * second).maxDelay(3 * second),
				attempts(5).maxDelay(4 * second).background(),
				attempts(5).maxDelay(2*second + 987654321).deadline(time.Hour),
				attempts(4).maxDelay(second - 1),
				attempts(4).delay(10 * ms).maxDelay(25 * ms),
				attempts(3).delay(0).multiplier(0).maxDelay(200 * ms),
				attempts(6).delay(10 * second).maxDelay(0),
				attempts(8).delay(10 * second).maxDelay(100 * second),
			}, cappings()) {
				cases = append(cases, capped(s).optional())
			}
			return slices.Concat(cases,
				[]testCase{
					ifWrapWorks(capped(attempts(5).maxDelay(3 * second).wrapped())),
					longDelayWithNoCap(),
					capped(attempts(3).delay(2 * time.Hour).maxDelay(90 * time.Minute)).optional(),
					staysAtTheCap(attempts(70).maxDelay(3 * second)),
					staysAtTheCap(attempts(330).multiplier(10).maxDelay(2 * second)),
					staysAtTheCap(plateau()),
					ifGrowthIsTame(each(plateau(), checkGoesOn).given(marathon(), "", func(r run) bool { return checkGoesOn(r) == nil })),
				},
				forAll(checkCeiling,
					jitterAtTheCap(), jitterAcrossTheCap(), plateau().jitter(0.5),
					attempts(2).delay(5*second).maxDelay(3*second).jitter(1).times(24),
					attempts(26).delay(29*second).maxDelay(0).jitter(0.5),
				),
				overMedleys(checkCeiling),
			)
		},
	})
}

// capped compares a scene with the growth that the submission shows when the cap is far away.
func capped(s scene) testCase {
	far := s.maxDelay(24 * time.Hour)
	far.Wrapped = false
	return against(far, s, func(c control, p play) *finding {
		r, free, limit := p.run(0), c.run(0), capOf(p.Policy)
		if len(r.Calls) == 0 {
			return unmet("Do refused the policy")
		}
		if found := checkCeiling(r); found != nil {
			return found
		}
		// Only faulty growth that the core rules can see is an excuse.
		reached, misgrown := false, !c.onModel
		for n := 1; n <= free.pauses() && base(free.Policy, n) < defaultCap; n++ {
			misgrown = misgrown || !near(free.pause(n), base(free.Policy, n))
		}
		for n := 1; n <= min(r.pauses(), free.pauses()) && c.steady; n++ {
			want := base(r.Policy, n)
			if misgrown {
				want = min(free.pause(n), limit)
			}
			if got := r.pause(n); !near(got, want) && !near(got, base(r.Policy, n)) {
				return r.fail("pause %d lasted %s instead of %s, with the cap at %s", n, brief(got), brief(want), brief(limit)).
					atPause(n, want)
			}
			reached = reached || want == limit
		}
		if found := sameCourse(free, r, "once the cap was reached"); found != nil {
			return found
		}
		if !reached && c.steady {
			return unmet("the pauses never grew as far as the cap")
		}
		return nil
	})
}

func checkCeiling(r run) *finding {
	for n, limit := 1, capOf(r.Policy); n <= r.pauses(); n++ {
		if r.pause(n) <= limit {
			continue
		}
		name, want := "MaxDelay", windowAround(base(r.Policy, n), r.Policy)
		if r.Policy.MaxDelay == 0 {
			name = "the default MaxDelay"
		}
		found := r.fail("a pause was longer than %s", name)
		if r.Policy.Jitter > 0 {
			found = r.fail("jitter carried a pause past %s", name).hinting("which comes last, the jitter or the cap?")
		} else if n == 1 {
			found.hinting("does the first pause meet the cap too?")
		}
		return found.outside(n, want)
	}
	return nil
}

func staysAtTheCap(s scene) testCase {
	return against(s, s, func(c control, p play) *finding {
		if !c.steady {
			return checkCeiling(p.run(0))
		}
		return checkPlateau(p.run(0))
	}).optional()
}

// checkPlateau checks that pauses which have reached the cap stay there to the end.
func checkPlateau(r run) *finding {
	if found := checkCeiling(r); found != nil {
		return found
	}
	limit, n := capOf(r.Policy), 1
	for n <= r.pauses() && !near(r.pause(n), limit) {
		n++
	}
	if n > r.pauses() {
		return unmet("the pauses never grew as far as the cap")
	}
	for ; n <= r.pauses(); n++ {
		if !near(r.pause(n), limit) {
			return r.fail("pause %d fell from the cap to %s", n, brief(r.pause(n))).atPause(n, limit).
				hinting("how large is the number just before the cap is applied, and what type holds it?")
		}
	}
	return nil
}

// checkGoesOn leaves a count that is off by one to the attempts rule.
func checkGoesOn(r run) *finding {
	if want := attemptsOf(r.Policy); len(r.Calls) < want-1 && r.returned() {
		return r.fail("at the cap, Do gave up after %s", plural(len(r.Calls), "call")).
			row("calls", strconv.Itoa(want), strconv.Itoa(len(r.Calls)))
	}
	return nil
}

// longDelayWithNoCap allows a default cap that rises to Delay, and one that does not.
func longDelayWithNoCap() testCase {
	s := attempts(4).delay(45 * second).maxDelay(0)
	return against(s, s, func(c control, p play) *finding {
		r := p.run(0)
		if found := checkCeiling(r); found != nil || r.pauses() < 2 || !c.steady {
			return found
		}
		want := r.Policy.Delay
		if near(r.pause(2), defaultCap) {
			want = defaultCap
		}
		for n := 1; n <= r.pauses(); n++ {
			if !near(r.pause(n), want) {
				return r.fail("with a Delay above 30s, pause %d lasted %s", n, brief(r.pause(n))).atPause(n, want)
			}
		}
		return nil
	})
}
