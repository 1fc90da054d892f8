package rules

import (
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var capRule = Rule{
	ID:     capped,
	Stage:  Production,
	Points: 6,
	Statement: "No pause is longer than `MaxDelay` or its default, by even 1ns: not the first pause, and not a " +
		"jittered one. Without jitter, pauses that have reached it stay there however many attempts follow, and " +
		"nothing overflows.",
	Why: "Doubling from 1s passes an hour at the 13th pause and overflows at the 35th. An overflowed pause " +
		"is negative, so the client hammers a service that is down.",
	Hints: []string{
		"where does the growth stop?",
		"Apply the cap to every pause, the first too, and again after jitter. A Duration that has overflowed is " +
			"negative, and passes any cap.",
		"Compare with float64(MaxDelay) while the pause is still a float64, and convert only what is below it.",
	},
	FollowUp: Question{
		Ask: "What is the 40th pause in your code, starting from 1s?",
		GoodReply: "The cap. Uncapped, 2^39 seconds overflows a Duration, so the limit is applied before " +
			"converting.",
	},
	Needs: []string{"Attempts", "Delay", "Multiplier", "MaxDelay"},
	Values: []*space.Value{
		capAt("below the second pause", 2, 0.75), capAt("equal to the second pause", 2, 1), capBelowDelay,
		defaultCap, longDelay, fortyAttempts,
	},
	Examples: []space.Point{
		space.At(capAt3s),
		space.At(capBelowDelay),
		space.At(capBelowDelay, noGrowth),
		space.At(maxDelayOf(capped, second-1)),
		space.At(maxDelayOf(capped, 2*second+987654321)),
		space.At(maxDelayOf(capped, 500*time.Microsecond)),
		space.At(defaultCap, longDelay),
		space.At(defaultCap, long(delayOf(capped, 45*second))),
		space.At(defaultCap, delayLeftOut, multiplierLeftOut, twelveAttempts),
		space.At(maxDelayOf(capped, 100*second), longDelay, attemptsOf(attempts, 8)),
		space.At(maxDelayOf(capped, 90*time.Minute), delayOf(capped, 2*time.Hour)),

		// These go on until any way of working out the growth has overflowed, from small delays and large.
		// The caps are low, since a right answer may wait in short steps.
		space.At(capAt3s, attemptsOf(attempts, 70)),
		space.At(capAt3s, attemptsOf(attempts, 70), shortDelay),
		space.At(capAt3s, attemptsOf(attempts, 120), fractionalGrowth),
		space.At(capAt3s, attemptsOf(attempts, 330), tenfoldGrowth),
		plateau,
		space.At(defaultCap, fortyAttempts, longDelay),
		space.At(capAt3s, fortyAttempts, delayOf(capped, 23*time.Hour)),
		space.At(capAt3s, fortyAttempts, delayOf(capped, time.Hour), tenfoldGrowth),

		space.At(capBelowDelay, fullJitter, twoAttempts, inTurn(repeats)),
		space.At(defaultCap, delayOf(capped, 29*second), halfJitter, fortyAttempts),
	},
	Check: eachRun(checkCap),
	Situations: ifItRetries(paused, &Situation{
		Arose: func(r *model.Run) bool {
			n := r.Timed()
			return n > 0 && r.Want.Base(n) == r.Want.Cap && r.Pause(n) > r.Want.Cap/2
		},
		Missing: "the pauses never grew as far as the cap",
		Unless:  []*evidence.Symptom{wrongPause},
	}),
}

var (
	capAt3s       = maxDelayOf(capped, 3*second)
	capBelowDelay = enabling(capAt("below Delay", 1, 0.6))

	defaultCap = when(long(value(capped, space.MaxDelay, "under the default cap", func(s *scenario.Scenario) {
		s.Policy.MaxDelay = 0
	})), reachesCap)

	longDelay     = enabling(long(delayOf(capped, 10*second)))
	fortyAttempts = when(attemptsOf(attempts, 40), func(s scenario.Scenario) bool {
		return schedule(s).Base(40) <= model.DefaultCap
	})

	plateau = space.At(capAt3s, attemptsOf(attempts, 1100))
)

// capAt sets MaxDelay to a share of pause n.
func capAt(name string, n int, share float64) *space.Value {
	v := value(capped, space.MaxDelay, "with a MaxDelay "+name, func(s *scenario.Scenario) {
		s.Policy.MaxDelay = max(model.Scale(schedule(*s).Base(n), share), model.ShortestJudged)
	})
	return when(long(v), reachesCap)
}

func reachesCap(s scenario.Scenario) bool {
	pauses := space.Calls(s) - 1
	return pauses > 0 && schedule(s).Base(pauses) == schedule(s).Cap
}

var (
	overTheCap  = &evidence.Symptom{}
	fellFromCap = &evidence.Symptom{
		Hint: "how large is the number just before the cap is applied, and what type holds it?",
	}
)

// checkCap holds whatever the growth is. The backoff check sees a pause that should have reached the cap.
func checkCap(r *model.Run) *evidence.Finding {
	reached := false
	for n := range r.Timed() {
		pause := r.Pause(n + 1)
		atCap := model.Near(pause, r.Want.Cap)
		switch {
		case pause > r.Want.Cap:
			return pastTheCap(r, n+1)
		case reached && !atCap && onlyGrowthMatters(r):
			return fellFromCap.In(r, "pause %d fell from the cap to %s", n+1, evidence.Brief(pause)).Pause(n + 1)
		}
		reached = reached || atCap && r.Want.Base(n+1) == r.Want.Cap
	}
	return nil
}

// onlyGrowthMatters reports whether nothing else could have made a pause shorter than the one before.
func onlyGrowthMatters(r *model.Run) bool {
	return !r.Want.Jittered() && !r.Hurried() && r.Step(1).Takes == 0 && r.Play.Steady()
}

func pastTheCap(r *model.Run, n int) *evidence.Finding {
	limit := "MaxDelay"
	if r.Play.Policy.MaxDelay == 0 {
		limit = "the default MaxDelay"
	}
	found := overTheCap.In(r, "a pause was longer than %s", limit).Pause(n)
	switch {
	case r.Want.Jittered() && r.Pause(n) <= model.Scale(r.Want.Base(n), 1+r.Want.Jitter):
		found.Message = "jitter carried a pause past " + limit
		found.Hint = "which comes last, the jitter or the cap?"
	case n == 1 && r.Want.Delay > r.Want.Cap:
		found.Hint = "does the first pause meet the cap too?"
	}
	return found
}
