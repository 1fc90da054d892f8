package lineup

// Each freedom completes "a right implementation that".
var rights = []Right{
	{Name: "reference"},
	{
		Name:    "rounds-pauses-down",
		Freedom: "rounds a pause, by less than 0.1%",
	},
	{
		Name:    "value-beside-the-error",
		Freedom: "returns the last call's value beside the error",
		Instead: "returns the zero value beside an error",
	},
	{
		Name:    "last-error-wrapped",
		Freedom: "wraps the last error",
		Instead: "returns the last error bare",
	},
	{
		Name:    "errors-in-other-words",
		Freedom: "wraps its errors in words of its own",
	},
	{
		Name:    "earlier-errors-joined",
		Freedom: "joins earlier errors after the last one",
		Instead: "returns the last error without the earlier ones",
	},
	{
		Name:    "waits-in-halves-with-after",
		Freedom: "waits each pause out in two halves, with Clock.After",
		Instead: "waits on one Clock.Timer, which it resets",
	},
	{
		Name:    "waits-with-afterfunc",
		Freedom: "waits with Clock.AfterFunc",
		Instead: "waits on one Clock.Timer, which it resets",
	},
	{
		Name:    "asks-retry-if-first-and-twice",
		Freedom: "asks RetryIf more often than it needs to",
		Instead: "does not ask RetryIf where the answer cannot matter",
	},
	{
		Name:    "context-error-after-the-last-failure",
		Freedom: "adds ctx.Err() to a failure that would have ended the retries anyway",
		Instead: "leaves ctx.Err() out when the last failure would have ended the retries anyway",
	},
	{
		Name:    "gives-up-before-the-deadline",
		Freedom: "gives up at once when the next pause would outlast the deadline",
		Instead: "starts a pause that will outlast the deadline",
	},
	{
		Name:    "own-context-for-each-call",
		Freedom: "gives fn a derived context, and ends it after the call",
		Instead: "gives fn the caller's own context",
	},
	{
		Name:    "seeded-for-each-do-from-the-time",
		Freedom: "seeds its jitter from the time, so calls that start together draw alike",
	},
	{
		Name:    "clamps-draws-to-the-cap",
		Freedom: "clamps a draw to MaxDelay, so that many land on it",
		Instead: "draws from the part of the window below MaxDelay",
	},
	{
		Name:    "default-cap-stays-at-30s",
		Freedom: "keeps the default cap at 30s under a longer Delay",
		Instead: "raises the default cap to a Delay above 30s",
	},
	{
		Name:    "no-hook-once-the-context-has-ended",
		Freedom: "does not run OnRetry once the context has ended",
		Instead: "runs OnRetry though the context has ended",
	},
	{
		Name:    "watcher-that-ends",
		Freedom: "has a helper goroutine, which ends just after Do returns",
	},
}
