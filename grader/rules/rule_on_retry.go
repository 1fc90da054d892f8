package rules

import (
	"slices"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

func init() {
	define(Rule{
		Number: 20, ID: "on-retry", Stage: Polish, Points: 5,
		Statement: "`OnRetry` runs once as each pause starts. It gets the number of the call that failed (from 1), the very error that this call returned, and the length of the pause, with its jitter. It never runs after a success or after the last failure.",
		Why:       "Retries hide failures until the day they are not enough. The hook is where they are logged and counted, so it must tell the truth.",
		Hints: []string{
			"at which line do you know both that there will be a pause and how long it is?",
			"Work the pause out once, and use that one value for the hook and for the timer.",
			"After deciding to retry: compute the pause, call OnRetry(attempt, err, pause) if it is not nil, then wait.",
		},
		FollowUp: Question{
			"What would you log for each attempt?",
			"The operation, the attempt's number, the error, the coming pause and a request id, at warning level, and no secrets.",
		},
		needs:    scenario.OnRetry,
		buildsOn: []string{"no-final-pause"},
		cases: func() []testCase {
			hooked := attempts(4).onRetry()
			return slices.Concat(
				[]testCase{
					ifItRetries(each(attempts(3).onRetry(), checkHooks)),
					against(attempts(4), hooked, alike("with OnRetry set")),
				},
				forAll(checkHooks,
					hooked.script(succeeds),
					hooked.attempts(1),
					hooked.script(fails(errAuth)),
					hooked.script(fails(errConn), succeeds),
					hooked.script(failsTimes(2), fails(errAuth)).background(),
					hooked.retryOn().script(fails(errConn), fails(in(scenario.Wrapped, errBusy)), fails(errQuota)),
					hooked.script(slowly(fails(errConn), 300*ms)).deadline(time.Hour),
					hooked.attempts(6).jitter(0.5),
					hooked.attempts(6).maxDelay(3*second),
					hooked.attempts(30).delay(2*second).multiplier(1.1).maxDelay(2*second).jitter(0.5),
				),
				overMedleys(func(r run) *finding {
					if !r.Policy.OnRetry {
						return nil
					}
					return checkHooks(r)
				}),
				[]testCase{
					ifInstantPausesWork(each(instantPauses().attempts(40).onRetry(), checkHookCount)),
					throughWrap(hooked.then(fails(errConn)), checkHooks),
					ifGrowthIsTame(each(marathon().attempts(1030).onRetry(), checkHooks)),
				},
			)
		},
	})
}

func checkHooks(r run) *finding {
	for i, hook := range r.Hooks[:min(len(r.Hooks), r.pauses())] {
		n := i + 1
		switch late := hook.At - r.Calls[i].End; {
		case i > 0 && hook == r.Hooks[i-1]:
			return r.fail("OnRetry ran twice for pause %d", i)
		case late < 0 || late == 0 && hook.Attempt == 0 && hook.Err.Call == 0:
			return r.fail("OnRetry ran before call %d had failed", n)
		case late > 0 && hook.Err.Call > n:
			return r.fail("OnRetry did not run for pause %d", n)
		case late > 0:
			return r.fail("OnRetry ran %s into pause %d, not at its start", brief(late), n).span("hook after", 0, late)
		case hook.Attempt != n:
			return r.fail("OnRetry was told attempt %d after call %d", hook.Attempt, n).
				row("attempt", strconv.Itoa(n), strconv.Itoa(hook.Attempt))
		case hook.Err.Call != n:
			return r.fail("OnRetry was not given the error that call %d returned", n)
		case !near(hook.Pause, r.pause(n)) && !near(r.pause(n), hook.Pause):
			return r.fail("OnRetry was told %s, but pause %d lasted %s", brief(hook.Pause), n, brief(r.pause(n))).
				span("hook is told", r.pause(n), hook.Pause)
		}
	}
	return checkHookCount(r)
}

func checkHookCount(r run) *finding {
	// For a pause that the context cuts short, it may run or not.
	cutShort := (r.contextEnd() != scenario.Never && r.End >= r.contextEnd() || r.sawDeadlineComing()) && len(r.Hooks) == len(r.Calls)
	if len(r.Hooks) == r.pauses() || cutShort || !r.returned() {
		return nil
	}
	found := r.fail("OnRetry ran %s for %s", plural(len(r.Hooks), "time"), plural(r.pauses(), "pause"))
	if len(r.Hooks) > r.pauses() && r.failed(len(r.Calls)) {
		found = r.fail("OnRetry ran after the last failure")
	} else if len(r.Hooks) > r.pauses() {
		found = r.fail("OnRetry ran after a success")
	}
	return found.row("hooks", strconv.Itoa(r.pauses()), strconv.Itoa(len(r.Hooks)))
}
