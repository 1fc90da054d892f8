package rules

import (
	"slices"
	"strconv"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var onRetryRule = Rule{
	ID:     onRetry,
	Stage:  Polish,
	Points: 5,
	Statement: "`OnRetry` runs once as each pause starts. It gets the number of the call that failed (from 1), " +
		"the very error that this call returned, and the length of the pause, with its jitter. It never runs " +
		"after a success or after the last failure.",
	Why: "Retries hide failures until the day they are not enough. The hook is where they are logged and " +
		"counted, so it must tell the truth.",
	Hints: []string{
		"at which line do you know both that there will be a pause and how long it is?",
		"Work the pause out once, and use that one value for the hook and for the timer.",
		"After deciding to retry: compute the pause, call OnRetry(attempt, err, pause) if it is not nil, then " +
			"wait.",
	},
	FollowUp: Question{
		Ask: "What would you log for each attempt?",
		GoodReply: "The operation, the attempt's number, the error, the coming pause and a request id, at " +
			"warning level, and no secrets.",
	},
	Needs:  []string{"OnRetry"},
	Values: []*space.Value{hook},
	Examples: []space.Point{
		space.At(hook),
		space.At(hook, succeedsSecond),
		space.At(hook, errorsVary, noFilter),
		space.At(hook, halfJitter),
		space.At(hook, halfJitter, capBelowDelay, fortyAttempts),
		space.At(hook, throughWrap, inTurn(2)),
		instantPauses.With(hook, attemptsOf(attempts, 40)),
		longRun.With(hook, attemptsOf(attempts, 1030)),
	},
	Check: eachRun(checkHooks),
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return len(r.Hooks) > 0 && r.Returned() },
		Missing: "no run with OnRetry came to its end",
	}),
}

var hook = when(value(onRetry, space.Hook, "with OnRetry set", setHook), isAlone)

// isAlone holds unless there are several callers at once, when there is no telling whose hook ran.
func isAlone(s scenario.Scenario) bool { return !s.Concurrent }

func setHook(s *scenario.Scenario) { s.Policy.OnRetry = true }

var wrongHook = &evidence.Symptom{}

func checkHooks(r *model.Run) *evidence.Finding {
	if !bool(r.Play.Policy.OnRetry) || !isAlone(r.Play.Scenario) {
		return nil
	}
	stop := firstThatDoesNotFail(r)
	if slices.ContainsFunc(r.Calls, r.Late) || 0 < stop && stop < len(r.Calls) {
		return nil // it went on where it had to stop, which has its own rules
	}
	timed := r.Timed()
	for i := range min(len(r.Hooks), r.Pauses()) {
		if found := checkHook(r, i+1, i < timed); found != nil {
			return found
		}
	}
	return checkHookCount(r)
}

func checkHook(r *model.Run, n int, timed bool) *evidence.Finding {
	hook := r.Hooks[n-1]
	late := hook.At - r.Calls[n-1].End
	told := max(hook.Pause, 0)
	switch {
	case n > 1 && hook == r.Hooks[n-2]:
		return wrongHook.In(r, "OnRetry ran twice for pause %d", n-1).About(evidence.ExtraHook, n)
	case late < 0 || late == 0 && hook.Attempt == 0 && hook.Err.Call == 0:
		return wrongHook.In(r, "OnRetry ran before call %d had failed", n).About(evidence.ExtraHook, n)
	case hook.Err.Call > n:
		return wrongHook.In(r, "OnRetry did not run for pause %d", n).About(evidence.MissingHook, n)
	case late > 0:
		return wrongHook.In(r, "OnRetry ran %s into pause %d, not at its start", evidence.Brief(late), n).
			Span("hook after", 0, late).About(evidence.ExtraHook, n)
	case hook.Attempt != n:
		return wrongHook.In(r, "OnRetry was told attempt %d after call %d", hook.Attempt, n).
			Row("attempt", strconv.Itoa(n), strconv.Itoa(hook.Attempt)).About(evidence.HookInput, n).
			Hinting("calls are numbered from 1: what does your counter hold after the first?")
	case hook.Err.Call != n:
		return wrongHook.In(r, "OnRetry was not given the error that call %d returned", n).About(evidence.HookInput, n)
	case timed && !model.Near(told, r.Pause(n)) && !model.Near(r.Pause(n), told):
		return wrongHook.In(r, "OnRetry was told %s, but pause %d lasted %s",
			evidence.Brief(hook.Pause), n, evidence.Brief(r.Pause(n))).
			Span("hook is told", r.Pause(n), hook.Pause).
			About(evidence.HookInput, n)
	}
	return nil
}

func checkHookCount(r *model.Run) *evidence.Finding {
	hooks := len(r.Hooks)
	// For a pause that the context cuts short, it may run or not.
	cutShort := (r.Interrupted() || r.AheadOfDeadline()) && hooks == len(r.Calls)
	panicked := len(r.Calls) > 0 && r.Last().Panic != scenario.NoPanic
	if hooks == r.Pauses() || cutShort || panicked || !r.Returned() {
		return nil
	}
	found := wrongHook.In(r, "OnRetry ran %s for %s",
		evidence.Plural(hooks, "time"), evidence.Plural(r.Pauses(), "pause"))
	found.About(evidence.ExtraHook, hooks)
	if hooks < r.Pauses() {
		found.About(evidence.MissingHook, hooks+1)
	}
	if hooks == len(r.Calls) && r.Last().Fails() {
		found.Message = "OnRetry ran after the last failure"
	} else if hooks == len(r.Calls) {
		found.Message = "OnRetry ran after a success"
	}
	return found.Row("hooks", strconv.Itoa(r.Pauses()), strconv.Itoa(hooks))
}
