package rules

import (
	"fmt"
	"math"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var backoffRule = Rule{
	ID:     backoff,
	Stage:  Core,
	Points: 7,
	Statement: "Pause n lasts its base, `Delay × Multiplier^(n-1)`, however long the calls take. A fractional " +
		"`Multiplier` works, and so does 1.",
	Why: "A short first pause rides out a blip. Growing ones take the pressure off a service that needs " +
		"time to recover.",
	Hints: []string{
		"work out this pause by hand: where does your code come to another number?",
		"The first pause is Delay itself. In Go, ^ is XOR, and time.Duration(1.5) is 1.",
		"Multiply as float64 and convert once: float64(Delay) times math.Pow(Multiplier, n-1).",
	},
	FollowUp: Question{
		Ask: "Why should the pause grow at all?",
		GoodReply: "The length of the outage is unknown. Growth retries soon after a blip, yet the load falls " +
			"off quickly in a long one.",
	},
	Needs: []string{"Delay", "Multiplier"},
	Values: []*space.Value{
		halfASecond, shortDelay, delayOf(backoff, 12345678), delayOf(backoff, 2700*ms),
		multiplierOf(backoff, 3), fractionalGrowth, noGrowth, tenfoldGrowth, multiplierOf(backoff, 1.337),
		slowCalls, callsTake(20 * time.Hour), capJustOutOfReach,
	},
	Examples: []space.Point{
		{},
		space.At(multiplierOf(backoff, 3), halfASecond),
		space.At(fractionalGrowth),
		space.At(fiveAttempts),
		space.At(tenfoldGrowth, shortDelay),
		space.At(delayOf(backoff, 27*second), multiplierOf(backoff, 1.01)),
		// A pause must not be cut short to fit in one more call. What follows it is for later stages to judge.
		space.At(deadlineInPause1),
		space.At(deadlineInPause2),
		// One that is cut to end on the deadline is followed by a call only by chance.
		space.At(deadlineInPause1, inTurn(repeats)),
	},
	Check: eachRun(checkBackoff),
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return !r.Want.Jittered() && r.Timed() > 1 },
		Missing: "Do never paused twice",
		Unless:  []*evidence.Symptom{gaveUpEarly},
	}),
}

var (
	shortDelay  = enabling(delayOf(backoff, 10*ms))
	halfASecond = delayOf(backoff, 500*ms)

	noGrowth         = enabling(multiplierOf(backoff, 1))
	slightGrowth     = multiplierOf(backoff, 1.002)
	fractionalGrowth = multiplierOf(backoff, 1.5)
	tenfoldGrowth    = multiplierOf(backoff, 10)

	slowCalls = enabling(callsTake(300 * ms))

	capJustOutOfReach = value(backoff, space.MaxDelay, "with a MaxDelay just out of reach", func(s *scenario.Scenario) {
		s.Policy.MaxDelay = schedule(*s).Base(schedule(*s).Attempts).Truncate(ms) + 100*ms
	})

	deadlineInPause1 = deadlineInPause(1)
	deadlineInPause2 = deadlineInPause(2)
)

func callsTake(d time.Duration) *space.Value {
	name := "when calls take " + evidence.Brief(d)
	return stepValue(backoff, space.Duration, name, func(step *scenario.Step) { step.Takes = d })
}

func deadlineInPause(n int) *space.Value {
	name := fmt.Sprint("with a deadline in pause ", n)
	return ending(backoff, name, n, func(s scenario.Scenario, c *scenario.Context) {
		c.Deadline = model.EndOfCall(s.Policy, space.Main(s), n) + schedule(s).Base(n)*7/10 + aLittle
	})
}

var wrongPause = &evidence.Symptom{YieldsTo: []string{defaults}}

func checkBackoff(r *model.Run) *evidence.Finding {
	if r.Want.Jittered() {
		return nil
	}
	n := r.FirstOffSchedule()
	if n == 0 {
		return nil
	}
	want := r.Want.Base(n)
	if want == r.Want.Cap && r.Pause(n) > want {
		return nil // the cap has its own check
	}
	found := wrongPause.In(r, "pause %d lasted %s instead of %s", n, evidence.Brief(r.Pause(n)), evidence.Brief(want))
	for shown := n; shown <= min(n+2, r.Timed()); shown++ {
		found.Figures = append(found.Figures, float64(min(r.Pause(shown), model.DefaultCap)))
	}
	found.FollowUp = pauseQuestion(r, n)
	return found.Pause(n).Hinting(pauseHint(r, n))
}

// pauseQuestion leaves the rule's own question, on why pauses grow, to answers whose pauses do not.
func pauseQuestion(r *model.Run, wrong int) Question {
	flat := r.Want.Multiplier >= 2 && r.Timed() > 1 && r.Pause(2) <= r.Pause(1)
	switch {
	case !r.Play.Steady():
		return Question{
			Ask: "Your pauses are random, which was not asked for. What does that buy, " +
				"and who should decide on it?",
			GoodReply: "It spreads out clients that failed together. It changes the agreed timing, " +
				"so ask, or make it a setting.",
		}
	case flat || r.Pause(r.Timed()) == 0:
		return Question{}
	}
	return Question{
		Ask: fmt.Sprintf("Work out pause %d by hand for this policy, and then as your code does. "+
			"Where do they part?", wrong),
		GoodReply: "They find the step themselves, name the type of each number in it, " +
			"and would pin it with a table test.",
	}
}

// pauseHint names the mistake if every pause bears it out.
func pauseHint(r *model.Run, wrong int) string {
	follows := func(change func(*model.Schedule)) bool {
		mistaken := r.Want
		change(&mistaken)
		for n := 1; n <= r.Timed(); n++ {
			if !model.Near(r.Pause(n), mistaken.Base(n)) {
				return false
			}
		}
		return true
	}
	multiplier := r.Want.Multiplier
	switch {
	case !r.Play.Steady():
		return "the pauses differ from one run to the next: where does that come from, when nobody asked for it?"
	case follows(func(s *model.Schedule) { s.Delay = 0 }):
		return "where does Do wait between two calls, and for how long?"
	case follows(func(s *model.Schedule) { s.Multiplier = math.Trunc(multiplier) }):
		return "what becomes of the fraction in Multiplier?"
	case follows(func(s *model.Schedule) { s.Multiplier = 1 }):
		return "what makes one pause longer than the one before?"
	case follows(func(s *model.Schedule) { s.Multiplier = 2 }):
		return "where is Multiplier used?"
	case follows(func(s *model.Schedule) { s.Delay = model.Scale(s.Delay, multiplier) }):
		return "which power of Multiplier is the first pause?"
	case r.Context.Deadline != 0 && r.Pause(wrong) < r.Want.Base(wrong):
		return "may a deadline change the length of a pause?"
	}
	return ""
}
