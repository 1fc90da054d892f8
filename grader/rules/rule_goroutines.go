package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 17, ID: "goroutines", Stage: Production, Points: 6,
		Statement: "However `Do` ends, every goroutine that your code started ends too, without more time passing.",
		Why:       "A goroutine is never collected while it waits. One for each request, with all that it holds, fills the server's memory in days.",
		Hints: []string{
			"for each go statement: what makes that goroutine end, on this way out?",
			"A goroutine that waits only for ctx.Done() outlives a success. One that sends on an unbuffered channel outlives a receiver that has left.",
			"Do needs no goroutine: a select on a timer and ctx.Done() does all the waiting.",
		},
		FollowUp: Question{
			"How would you notice a goroutine leak, in a test and in production?",
			"goleak or a synctest bubble in tests; a goroutine count that climbs, then the goroutine profile, in production.",
		},
		cases: func() []testCase {
			leakless := func(s scene) testCase { return each(s.findingLeaks(), checkNoLeak) }
			cases := []testCase{ifItRetries(leakless(attempts(3).script(succeeds)))}
			for _, s := range []scene{
				attempts(3).script(fails(errConn), succeeds),
				attempts(3).script(fails(errAuth)),
				attempts(2),
				attempts(1),
				attempts(5).script(failsTimes(3), fails(errAuth)),
				attempts(5).script(failsTimes(3), succeeds).background(),
				attempts(4).deadline(time.Hour),
				attempts(3).cancelled(),
				attempts(3).cancelInPause(1),
				attempts(5).cancelInPause(3),
				attempts(5).deadline(2 * second),
				attempts(3).cancel(scenario.InCall, 1, 0),
				attempts(3).script(slowly(fails(errConn), second)).cancel(scenario.InCall, 2, 300*ms),
				attempts(3).script(slowly(succeeds, second)).deadline(300 * ms),
			} {
				cases = append(cases, leakless(s))
			}
			// A crash on these ways out belongs to another rule.
			for _, s := range []scene{
				attempts(3).script(fails(errConn), scenario.Step{Panic: true}),
				attempts(3).multiplier(0.5),
			} {
				cases = append(cases, leakless(s).given(s.findingLeaks(), "", func(run) bool { return true }).optional())
			}
			firstUse := opening(scenario.FirstProcess)
			return slices.Concat(cases,
				variants(attempts(4).findingLeaks(), checkNoLeak),
				[]testCase{
					ifGrowthIsTame(leakless(lateCancel())),
					leakless(firstUse).given(firstUse, "", run.returned).optional(),
				})
		},
	})
}

func checkNoLeak(r run) *finding {
	if r.play.Leak == "" || r.Ending == scenario.Stuck || r.Ending == scenario.Runaway {
		return nil
	}
	return r.fail("a goroutine was left running after Do had ended").at(r.play.Leak)
}
