package rules

import (
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var defaultsRule = Rule{
	ID:     defaults,
	Stage:  Core,
	Points: 4,
	Statement: "A zero `Attempts`, `Delay`, `Multiplier` or `Clock` takes its default, whatever the other fields " +
		"hold. Leaving the others out does not shorten a pause of under 30s. So `Policy{}` and the first example " +
		"work.",
	Why: "Go fills what a caller leaves out with zeros. Taken literally they mean no calls at all, or a " +
		"hot loop with no pause.",
	Hints: []string{
		"what does each field hold when the caller leaves it out?",
		"The comments on Policy give the defaults. Each field needs its own test for zero, and zero never means " +
			"a limit of zero.",
		"p is your own copy. At the top of Do, replace each zero field with its default, and a nil Clock with " +
			"clock.New().",
	},
	FollowUp: Question{
		Ask: "How does a caller use this with no settings, and with just one?",
		GoodReply: "Policy{} works, and each zero field takes its own default. The price is that zero cannot be " +
			"asked for.",
	},
	Values: []*space.Value{attemptsLeftOut, delayLeftOut, multiplierLeftOut, maxDelayLeftOut, clockLeftOut},
	Examples: []space.Point{
		space.At(attemptsLeftOut),
		space.At(delayLeftOut),
		space.At(multiplierLeftOut),
		space.At(clockLeftOut),
		space.At(maxDelayLeftOut),
		space.At(maxDelayLeftOut, twelveAttempts, shortDelay),
		space.At(maxDelayLeftOut, delayOf(backoff, 27*second), multiplierOf(backoff, 1.01)),
		space.At(attemptsLeftOut, delayLeftOut, capJustOutOfReach),
		space.At(twoAttempts, delayLeftOut, noGrowth, capJustOutOfReach),
		firstExample,
		FirstExampleRefused,
		FirstExampleFailing,
		emptyPolicy,
		emptyPolicy.With(oneAttempt),
		emptyPolicy.With(fractionalGrowth),
		emptyPolicy.With(shortDelay),
		emptyPolicy.With(farDeadline),
	},
	Situations: ifItRetries(paused),
}

// Each number that is left out stands for its default, written out.
var (
	attemptsLeftOut = standingFor(threeAttempts,
		leftOut(space.Attempts, "Attempts", func(p *scenario.Policy) { p.Attempts = 0 }))
	delayLeftOut = standingFor(halfASecond,
		leftOut(space.Delay, "Delay", func(p *scenario.Policy) { p.Delay = 0 }))

	multiplierLeftOut = standingFor(multiplierOf(backoff, 2),
		leftOut(space.Multiplier, "Multiplier", func(p *scenario.Policy) { p.Multiplier = 0 }))

	maxDelayLeftOut = standingFor(thirtySeconds,
		leftOut(space.MaxDelay, "MaxDelay", func(p *scenario.Policy) { p.MaxDelay = 0 }))
	thirtySeconds = value(backoff, space.MaxDelay, "with a MaxDelay of 30s", func(s *scenario.Scenario) {
		s.Policy.MaxDelay = model.DefaultCap
	})

	clockLeftOut = value(defaults, space.Clock, "with Clock left out", leaveClockOut)

	emptyPolicy = space.At(attemptsLeftOut, delayLeftOut, multiplierLeftOut, maxDelayLeftOut, clockLeftOut, noFilter)
)

func leftOut(dimension space.Dimension, field string, clear func(*scenario.Policy)) *space.Value {
	return value(defaults, dimension, "with "+field+" left out", func(s *scenario.Scenario) { clear(&s.Policy) })
}

func leaveClockOut(s *scenario.Scenario) { s.Policy.Clock = scenario.NilClock }
