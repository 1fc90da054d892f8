package rules

import (
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

var attemptsRule = Rule{
	ID:     attempts,
	Stage:  Core,
	Points: 6,
	Statement: "As long as every call fails with a retryable error, `fn` is called exactly `Attempts` times, " +
		"counting the first.",
	Why: "Each attempt is load on a service that is already in trouble, and three layers that each add one " +
		"too many multiply it.",
	Hints: []string{
		"count the calls by hand: what ends the loop in this scenario, and when?",
		"Trace Attempts: 1 by hand. It means one call and no retry.",
		"Number the calls from 1, and give up when the call that just failed is number Attempts.",
	},
	FollowUp: Question{
		Ask:       "Three services in a chain each make three attempts. What reaches the last one in an outage?",
		GoodReply: "27 calls for each request. Retry at one layer, or share a retry budget.",
	},
	Needs: []string{"Attempts"},
	Values: []*space.Value{
		oneAttempt, twoAttempts, threeAttempts, fiveAttempts, twelveAttempts,
		typedNilError, farDeadline, insideAnotherDo, inTurn(2),
	},
	Examples: []space.Point{
		space.At(twelveAttempts, shortDelay),
		marathon,
	},
	Check: eachRun(checkAttempts),
	Situations: ifItRetries(&Situation{
		Arose:   func(r *model.Run) bool { return stopped(r) && r.Pauses() > 0 && len(r.Calls) == r.Want.Attempts },
		Missing: "Do never ran out of attempts",
	}),
}

var (
	oneAttempt     = attemptsOf(attempts, 1)
	twoAttempts    = enabling(attemptsOf(attempts, 2))
	threeAttempts  = attemptsOf(attempts, 3)
	fiveAttempts   = attemptsOf(attempts, 5)
	twelveAttempts = attemptsOf(attempts, 12)

	typedNilError = standingFor(errorWithIs, shape(attempts, "with a nil pointer as the error", scenario.TypedNil))

	farDeadline = runValue(attempts, space.Context, "with a deadline far off",
		func(r *scenario.Run) { r.Context.Deadline = farOff })
	insideAnotherDo = runValue(attempts, space.Nesting, "inside another Do",
		func(r *scenario.Run) { r.Inside = true })

	// These grow so slowly that they stay clear of the cap.
	longRun  = space.At(attemptsOf(attempts, 72), shortDelay, slightGrowth)
	marathon = longRun.With(attemptsOf(attempts, 2000))
)

const farOff = 5000*time.Hour + aLittle

const (
	countHint = "does Attempts count calls, or retries?"

	moreCalls  = "more calls"
	fewerCalls = "fewer calls"
)

var (
	oneTooMany   = &evidence.Symptom{Hint: countHint, Family: moreCalls, YieldsTo: []string{defaults}}
	tooMany      = &evidence.Symptom{Family: moreCalls, YieldsTo: []string{defaults}}
	neverStopped = &evidence.Symptom{
		Hint:     "what changes from one round to the next, so that the loop can end?",
		Family:   moreCalls,
		YieldsTo: []string{defaults},
		FollowUp: Question{
			Ask: "If the service stays down, what ends your loop?",
			GoodReply: "Nothing does. They find the count that is never reached, and see that it " +
				"would hammer the service for ever.",
		},
	}
	gaveUpEarly = &evidence.Symptom{Family: fewerCalls, YieldsTo: []string{retryFilter, wrappedErrors, defaults}}
	oneTooFew   = &evidence.Symptom{Family: fewerCalls, YieldsTo: gaveUpEarly.YieldsTo}
)

func checkAttempts(r *model.Run) *evidence.Finding {
	calls := len(r.Calls)
	want := r.WantCalls()
	switch {
	case calls == want:
		return nil
	case calls < want:
		return checkGivingUp(r, want)
	case want < r.Want.Attempts || !r.Step(want).Fails():
		return nil // it should have stopped for another reason, which has its own rule
	case r.Ending == scenario.Runaway:
		return neverStopped.In(r, "fn was still being called after %d calls, instead of %d", calls, want).
			Calls(want).Decision(want, "give up", "retry")
	case calls == want+1:
		return oneTooMany.In(r, "fn was called %d times instead of %d", calls, want).Calls(want)
	}
	return tooMany.In(r, "fn was called %d times instead of %d", calls, want).Calls(want)
}

func checkGivingUp(r *model.Run, want int) *evidence.Finding {
	if !r.GaveUp() || r.Interrupted() || r.AheadOfDeadline() {
		return nil
	}
	if r.Hurried() && r.Want.Jittered() {
		return nil // its own next pause may not have fitted, and no other run would draw the same
	}
	forDeadline := r.Context.Deadline != 0 && r.Err.DeadlineExceeded
	if forDeadline && r.Uninterrupted().FirstOffSchedule() > 0 {
		return nil // its own next pause may not have fitted
	}
	calls := len(r.Calls)
	symptom := gaveUpEarly
	if calls == want-1 && want == r.Want.Attempts {
		symptom = oneTooFew
	}
	found := symptom.In(r, "Do gave up after call %d of %d, though %s is retryable",
		calls, r.Want.Attempts, r.Last().Err)
	if calls == 1 && symptom == gaveUpEarly && r.Context.Deadline == 0 {
		found.Hint = "call 1 has failed: what makes Do call fn again, and what keeps it from that here?"
		found.FollowUp = Question{
			Ask:       "The first call has failed. Talk me through what should happen next.",
			GoodReply: "If the error is retryable and attempts are left, pause and call again; else return the error.",
		}
	}
	if forDeadline && r.Last().Err.Sentinel != scenario.DeadlineExceeded {
		found.Hinting("would the very next pause really outlast the deadline?")
	}
	return found.Calls(want)
}
