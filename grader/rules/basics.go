package rules

import (
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// A Basic is one of the few steps that every scenario is made of. They are tried
// first, since a crash in one would otherwise show everywhere.
type Basic struct {
	Rule    string // is charged for a crash here
	Point   space.Point
	Retries bool                         // giving up at once is as much in the way as a crash
	Takes   func(scenario.Scenario) bool // reports whether a scenario has this step
	Around  *space.Value                 // leaves the step out of other scenarios, if anything can
}

// Basics lists the steps, each of which takes those before it for granted.
var Basics = []Basic{
	{
		Rule:  success,
		Point: space.At(succeedsAtOnce),
		Takes: func(s scenario.Scenario) bool { return starts(s) && finalStep(s).Succeeds() },
	},
	{
		Rule:    attempts,
		Point:   space.At(succeedsSecond),
		Retries: true,
		Takes:   func(s scenario.Scenario) bool { return starts(s) && space.Calls(s) > 1 },
	},
	{
		Rule:   lastError,
		Point:  space.At(oneAttempt, keepsFailing),
		Takes:  func(s scenario.Scenario) bool { return starts(s) && finalStep(s).Fails() && !contextEnds(s) },
		Around: succeedsLast,
	},
	{
		Rule:  attempts,
		Takes: func(s scenario.Scenario) bool { return starts(s) && space.Calls(s) > 2 },
	},
}

var keepsFailing = value(attempts, space.Outcome, "when every call fails", func(*scenario.Scenario) {})

func starts(s scenario.Scenario) bool {
	c := space.Main(s).Context
	return schedule(s).Valid() && c.Cancel != scenario.BeforeDo && c.Deadline >= 0
}

// hardlyAnyJitter is lost in the rounding. It serves answers that cannot take none.
const hardlyAnyJitter = model.Tolerance / 100

// Detours are harmless changes to the plain scenario. If one gets a broken basic
// step to work, its rule is charged and the others are judged with that change.
var Detours = []*space.Value{
	retryOnAndRefusingPredicate,
	filterOf(retryFilter, "with RetryOn and RetryIf agreeing", scenario.AcceptsConn, errConn),
	onlyRetryIf,
	noFilter,
	value(defaults, space.Hook, "with OnRetry set", setHook),
	jitterOf(defaults, hardlyAnyJitter),
	shortDelay,
	value(clock, space.Clock, "with Clock left out", leaveClockOut),
}
