package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 16, ID: "context-flow", Stage: Production, Points: 4,
		Statement: "`fn` runs with the caller's context, or one derived from it with the same values, deadline and cancellation. `Do` waits for a call that is running, and its success counts even if the context ended meanwhile. As long as the caller's context is live, `context.Canceled` or `context.DeadlineExceeded` from `fn` is an ordinary error.",
		Why:       "The context carries the deadline and the trace to the call. And one attempt timing out is the very thing that a retry is for, so it must not be taken for the caller leaving.",
		Hints: []string{
			"who may say that the caller has gone: the error, or ctx?",
			"Pass ctx on as it is, call fn in your own goroutine, and look at its result before you look at ctx.",
			"Write value, err := fn(ctx), return if err is nil, and decide about cancellation from ctx.Err() alone.",
		},
		FollowUp: Question{
			"fn returns DeadlineExceeded. Do you retry?",
			"That depends on whose deadline it was. If the caller's ctx.Err() is nil it was the attempt's own, and the filter decides.",
		},
		cases: func() []testCase {
			slow := func(step scenario.Step) scenario.Step { return slowly(step, second) }
			cases := slices.Concat(
				[]testCase{ifItRetries(each(attempts(5), checkContext))},
				forAll(checkContext,
					attempts(5).deadline(time.Hour),
					attempts(3).background(),
					attempts(3).script(slowly(fails(errConn), 20*time.Minute)),
					attempts(3).script(slow(fails(errConn))).cancel(scenario.InCall, 1, 300*ms),
					attempts(5).script(slow(fails(errConn))).cancel(scenario.InCall, 3, 300*ms),
					attempts(3).script(slow(fails(errConn))).deadline(300*ms),
				),
				variants(attempts(4).script(slow(fails(errConn))).deadline(time.Hour).cancel(scenario.InCall, 2, 300*ms), checkContext),
				overMedleys(checkContext),
				[]testCase{ifGrowthIsTame(each(marathon(), checkContext))},
			)
			for _, s := range []scene{
				attempts(3).script(slow(succeeds)).cancel(scenario.InCall, 1, 300*ms),
				attempts(3).script(slow(succeeds)).deadline(300 * ms),
				attempts(3).script(failsTimes(2), slow(succeeds)).cancel(scenario.InCall, 3, 300*ms),
				attempts(1).script(slow(succeeds)).cancel(scenario.InCall, 1, 300*ms),
				oneRetry().cancel(scenario.InCall, 2, 0).wrapped(),
			} {
				live := s.last(func(r *scenario.Run) { r.Context = scenario.Context{} })
				cases = append(cases, each(s, checkLateSuccess).given(live, "", func(r run) bool { return checkSuccess(r) == nil }).optional())
			}
			for _, sentinel := range []scenario.Sentinel{scenario.DeadlineExceeded, scenario.Canceled} {
				err := scenario.Err{Sentinel: sentinel}
				ordinary := func(shape func(scenario.Err) scene) {
					cases = append(cases, against(shape(errQuota), shape(err), alike("when fn failed with its own "+err.String())))
				}
				ordinary(func(e scenario.Err) scene { return attempts(3).retryOn().script(fails(e)) })
				ordinary(func(e scenario.Err) scene {
					return attempts(3).retryOn(e).script(fails(e), succeeds).deadline(time.Hour)
				})
				ordinary(func(e scenario.Err) scene { return attempts(4).script(fails(errConn), fails(e)) })
				ordinary(func(e scenario.Err) scene {
					return attempts(4).retryOn().retryIf(scenario.AcceptsAll).script(fails(errConn), fails(in(scenario.Wrapped, e)))
				})
			}
			return cases
		},
	})
}

func checkContext(r run) *finding {
	ended := r.contextEnd()
	for i, call := range r.Calls {
		n := i + 1
		endedMeanwhile := ended != scenario.Never && !call.AfterDone && ended < call.End
		switch {
		case !call.OwnValue:
			return r.fail("in call %d, the context of fn had lost the caller's values", n)
		case call.Deadline != r.Context.Deadline:
			return r.fail("in call %d, the context of fn had another deadline than the caller's", n).
				row("deadline", deadlineText(r.Context.Deadline), deadlineText(call.Deadline))
		case call.SawDone != scenario.Never && (ended == scenario.Never || call.SawDone < ended):
			return r.fail("in call %d, the context of fn ended while the caller's was live", n)
		case endedMeanwhile && call.SawDone != ended:
			return r.fail("in call %d, the end of the caller's context did not reach fn", n)
		case r.returned() && (call.End == scenario.Never || r.End < call.End):
			return r.fail("Do returned while call %d was still running", n)
		}
	}
	return nil
}

func checkLateSuccess(r run) *finding {
	n := len(r.Calls)
	if found := checkContext(r); found != nil && !r.play.Wrapped || n == 0 || r.failed(n) || !r.returned() {
		return found
	}
	if !r.Err.Nil || r.Value != r.ValueOf(n) {
		return r.fail("call %d succeeded as the context ended, and its success was thrown away", n).row("error", "nil", r.Err.Text).
			hinting("after a call, which do you look at first: its result, or ctx?")
	}
	return nil
}

func deadlineText(d time.Duration) string {
	if d == 0 {
		return "none"
	}
	return brief(d)
}
