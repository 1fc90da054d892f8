package rules

// The ids, by which rules name each other.
const (
	success           = "success"
	attempts          = "attempts"
	backoff           = "backoff"
	noFinalPause      = "no-final-pause"
	retryFilter       = "retry-filter"
	wrappedErrors     = "wrapped-errors"
	lastError         = "last-error"
	clock             = "clock"
	wrap              = "wrap"
	defaults          = "defaults"
	capped            = "cap"
	jitter            = "jitter"
	cancelBeforeCall  = "cancel-before-call"
	cancelDuringPause = "cancel-during-pause"
	cancelError       = "cancel-error"
	contextFlow       = "context-flow"
	goroutines        = "goroutines"
	concurrency       = "concurrency"
	panics            = "panics"
	onRetry           = "on-retry"
	invalidPolicy     = "invalid-policy"
)

// All returns every rule, in the order of the statement.
func All() []Rule {
	return []Rule{
		successRule,
		attemptsRule,
		backoffRule,
		noFinalPauseRule,
		retryFilterRule,
		wrappedErrorsRule,
		lastErrorRule,
		clockRule,
		wrapRule,
		defaultsRule,

		capRule,
		jitterRule,
		cancelBeforeCallRule,
		cancelDuringPauseRule,
		cancelErrorRule,
		contextFlowRule,
		goroutinesRule,
		concurrencyRule,
		panicsRule,

		onRetryRule,
		invalidPolicyRule,
	}
}
