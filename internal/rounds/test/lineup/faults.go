package lineup

// A fair test can catch each of these in one process, on every run.
var faults = []Fault{
	{
		Name:    "success/value-dropped",
		Symptom: "a call succeeds, and Do returns the zero value",
		Hint:    "have fn return a value that is not zero, and compare it",
	},
	{
		Name:    "success/earlier-error-kept",
		Symptom: "a retry succeeds, and Do still returns an error",
		Hint:    "fail once, then succeed, and check the error as well as the value",
	},
	{
		Name:    "success/pause-after-a-success",
		Symptom: "Do returns late after a retry that succeeds",
		Hint:    "fail once, then succeed, and compare when that call ended with when Do did",
	},
	{
		Name:    "attempts/one-call-too-many",
		Symptom: "fn is called once more than Attempts",
		Hint:    "keep failing, and count the calls exactly",
	},
	{
		Name:    "attempts/one-means-the-default",
		Symptom: "a policy that asks for no retries gets some",
		Hint:    "try the smallest Attempts that is not left out",
	},
	{
		Name:    "backoff/first-pause-already-doubled",
		Symptom: "every pause is one step too long",
		Hint:    "measure the first pause, and not only the growth",
	},
	{
		Name:    "backoff/multiplier-truncated",
		Symptom: "with some multipliers, pauses grow too slowly",
		Hint:    "try a Multiplier that is not a whole number",
	},
	{
		Name:    "backoff/call-time-deducted",
		Symptom: "after a slow call, the pause is too short",
		Hint:    "let fn take time, and measure from its return to the next call",
	},
	{
		Name:    "no-final-pause/after-the-last-attempt",
		Symptom: "Do pauses once more after the last attempt",
		Hint:    "use up the attempts, and compare when the last call ended with when Do did",
	},
	{
		Name:    "no-final-pause/after-an-error-that-is-not-retryable",
		Symptom: "Do pauses before it returns an error that is not retryable",
		Hint:    "fail with such an error while attempts remain, and see when Do returns",
	},
	{
		Name:    "retry-filter/both-must-agree",
		Symptom: "an error in RetryOn is sometimes not retried",
		Hint:    "set RetryOn and RetryIf together, and let only RetryOn accept the error",
	},
	{
		Name:    "retry-filter/retry-on-hides-retry-if",
		Symptom: "an error that RetryIf accepts is sometimes not retried",
		Hint:    "set RetryOn and RetryIf together, and let only RetryIf accept the error",
	},
	{
		Name:    "retry-filter/retry-if-gets-nil",
		Symptom: "RetryIf is asked about a nil error",
		Hint:    "set RetryIf alone, let a call succeed, and check each error that RetryIf is given",
	},
	{
		Name:    "wrapped-errors/equality",
		Symptom: "an error that wraps an entry of RetryOn is not retried",
		Hint:    "fail with an error that wraps the entry with %w",
	},
	{
		Name:    "wrapped-errors/unwrap-loop-misses-join",
		Symptom: "some errors that errors.Is matches are not retried",
		Hint:    "errors.Is also looks through errors.Join, and asks Is methods",
	},
	{
		Name:    "wrapped-errors/by-message",
		Symptom: "an unrelated error is retried",
		Hint:    "fail with another error that has the same text as the entry",
	},
	{
		Name:    "last-error/percent-v",
		Symptom: "the result mentions the last error, but errors.Is does not find it",
		Hint:    "check the result with errors.Is",
	},
	{
		Name:    "last-error/first-error-kept",
		Symptom: "Do gives up with an error from an earlier call",
		Hint:    "fail with a different error each time",
	},
	{
		Name:    "last-error/joined-oldest-first",
		Symptom: "errors.As yields the error of an earlier call",
		Hint:    "fail with several errors of one type, and see which errors.As finds",
	},
	{
		Name:    "clock/clock-always-replaced",
		Symptom: "Policy.Clock is ignored",
		Hint:    "pass a clock.Mock, move it, and see whether the next call comes",
	},
	{
		Name:    "clock/timer-made-but-not-waited-on",
		Symptom: "a timer is set on Policy.Clock, but the pause is waited out on another clock",
		Hint:    "check that no call comes while a clock.Mock stands still",
	},
	{
		Name:    "wrap/one-count-for-all-its-calls",
		Symptom: "a wrapped function gets fewer attempts once it has been used",
		Hint:    "call one wrapped function twice, with failures, and count the calls each time",
	},
	{
		Name:    "wrap/backoff-goes-on-where-it-stopped",
		Symptom: "a wrapped function pauses for longer once it has been used",
		Hint:    "call one wrapped function twice, with failures, and measure the first pause each time",
	},
	{
		Name:    "wrap/background-context",
		Symptom: "through Wrap, fn does not get the caller's context",
		Hint:    "put a value in the context, and look for it in fn",
	},
	{
		Name:    "defaults/zero-attempts-never-calls",
		Symptom: "with Attempts left out, fn is never called",
		Hint:    "leave Attempts out, and count the calls",
	},
	{
		Name:    "defaults/zero-delay-stays-zero",
		Symptom: "with Delay left out, there is no pause",
		Hint:    "leave Delay out, and measure the first pause",
	},
	{
		Name:    "defaults/zero-multiplier-means-one",
		Symptom: "with Multiplier left out, pauses do not grow",
		Hint:    "leave Multiplier out, and measure the second pause",
	},
	{
		Name:    "cap/duration-before-the-cap",
		Symptom: "after a long outage, the pauses fall to nothing",
		Hint:    "go on for a hundred attempts, and check that the pauses stay on the cap",
	},
	{
		Name:    "cap/jitter-carries-it-past",
		Symptom: "now and then a pause is longer than MaxDelay",
		Hint:    "use Jitter at the cap, and check many pauses",
	},
	{
		Name:    "cap/not-on-the-first-pause",
		Symptom: "the first pause can be longer than MaxDelay",
		Hint:    "set Delay above MaxDelay, with no Jitter",
	},
	{
		Name:    "jitter/only-upwards",
		Symptom: "jitter never shortens a pause",
		Hint:    "draw many pauses, and check that they reach both ends of the window",
	},
	{
		Name:    "jitter/vanishes-at-the-cap",
		Symptom: "clients that have reached the cap retry in step",
		Hint:    "draw many pauses whose base is MaxDelay, and check that they vary",
	},
	{
		Name:    "jitter/one-draw-for-a-whole-call",
		Symptom: "within one Do, every pause is off its base by the same share",
		Hint:    "with a Multiplier of 1, compare the pauses of a single Do",
	},
	{
		Name:    "cancel-before-call/no-check-before-the-first-call",
		Symptom: "fn is called though the context was done from the start",
		Hint:    "cancel before calling Do, and count the calls",
	},
	{
		Name:    "cancel-before-call/timer-wins-a-tie",
		Symptom: "fn is called again when the context ends just as the pause does",
		Hint:    "while Do waits on a clock.Mock, cancel, then at once move the clock past the pause; repeat that",
	},
	{
		Name:    "cancel-during-pause/sleep-ignores-the-context",
		Symptom: "after a cancel, Do waits the pause out",
		Hint:    "cancel in the middle of a pause, and see when Do returns",
	},
	{
		Name:    "cancel-during-pause/deaf-if-it-ended-before-the-pause",
		Symptom: "Do pauses though the context ended during the call",
		Hint:    "cancel from inside fn, then fail, and see when Do returns",
	},
	{
		Name:    "cancel-error/hides-the-last-error",
		Symptom: "after a cancel, the last error of fn is lost",
		Hint:    "cancel during a pause, and look for both errors in the result",
	},
	{
		Name:    "cancel-error/cause-for-err",
		Symptom: "after some cancels, errors.Is does not find ctx.Err() in the result",
		Hint:    "cancel during a pause with a cause of your own, from context.WithCancelCause",
	},
	{
		Name:    "context-flow/without-cancel",
		Symptom: "fn does not notice that the caller's context has ended",
		Hint:    "inside fn, check the deadline, or cancel and then check the context that fn was given",
	},
	{
		Name:    "context-flow/one-timeout-taken-for-the-callers",
		Symptom: "one call's own timeout ends the retries",
		Hint:    "fail with context.DeadlineExceeded while the caller's context is live",
	},
	{
		Name:    "context-flow/late-success-thrown-away",
		Symptom: "a call that succeeded is reported as cancelled",
		Hint:    "cancel from inside fn, and then succeed",
	},
	{
		Name:    "goroutines/helper-ends-only-on-cancel",
		Symptom: "each Do leaves a goroutine behind until its context ends",
		Hint:    "check with goleak after Do returns, before anything cancels the context",
	},
	{
		Name:    "goroutines/sleeper-outlives-a-cancel",
		Symptom: "a Do that is cancelled leaves a goroutine behind for a while",
		Hint:    "cancel during a long pause, and check for goroutines before more time passes",
	},
	{
		Name:    "concurrency/shared-generator",
		Symptom: "calls that run at the same time have a data race",
		Hint:    "run several calls that pause at once, with Jitter; the race detector does the rest",
		IsRace:  true,
	},
	{
		Name:    "concurrency/lock-held-across-the-pause",
		Symptom: "one caller waits while another pauses",
		Hint:    "run several calls at once, and check that each keeps its own schedule",
	},
	{
		Name:    "concurrency/retry-on-reversed",
		Symptom: "the caller's RetryOn slice is changed",
		Hint:    "give RetryOn several entries, and compare it with a copy after one Do",
	},
	{
		Name:    "panics/retried",
		Symptom: "a call that panicked is tried again",
		Hint:    "panic in fn while attempts remain, and count the calls",
	},
	{
		Name:    "panics/value-changed",
		Symptom: "a panic reaches the caller with another value",
		Hint:    "compare what recover returns with what fn threw",
	},
	{
		Name:    "on-retry/after-the-last-attempt",
		Symptom: "OnRetry also runs when no retry follows",
		Hint:    "use up the attempts, and count the runs of OnRetry",
	},
	{
		Name:    "on-retry/counts-from-zero",
		Symptom: "OnRetry is told the wrong attempt",
		Hint:    "record the numbers that OnRetry is given",
	},
	{
		Name:    "on-retry/told-another-draw",
		Symptom: "OnRetry is sometimes told a length that the pause does not have",
		Hint:    "use Jitter, and compare what OnRetry is told with the pause that follows",
	},
	{
		Name:    "invalid-policy/negative-attempts-accepted",
		Symptom: "a policy with a negative number is run",
		Hint:    "try each field that may not be negative, and count the calls",
	},
	{
		Name:    "invalid-policy/nan-jitter-accepted",
		Symptom: "a policy with a number that is no number is run",
		Hint:    "try math.NaN() in each float field, and count the calls",
	},
	{
		Name:    "invalid-policy/jitter-of-one-refused",
		Symptom: "a valid policy is refused",
		Hint:    "try the values at the very edge of what is valid",
	},
}
