package rules

import (
	"fmt"
	"slices"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
)

// Short ways to declare values.

const (
	ms     = time.Millisecond
	second = time.Second
)

var (
	errConn  = scenario.Err{Sentinel: scenario.ErrConn}
	errBusy  = scenario.Err{Sentinel: scenario.ErrBusy}
	errAuth  = scenario.Err{Sentinel: scenario.ErrAuth}
	errQuota = scenario.Err{Sentinel: scenario.ErrQuota}
)

func in(form scenario.Form, err scenario.Err) scenario.Err {
	err.Form = form
	return err
}

func value(rule string, dimension space.Dimension, name string, set func(*scenario.Scenario)) *space.Value {
	return &space.Value{Dimension: dimension, Rule: rule, Name: name, Set: set}
}

// runValue changes the main run.
func runValue(rule string, dimension space.Dimension, name string, set func(*scenario.Run)) *space.Value {
	return value(rule, dimension, name, func(s *scenario.Scenario) { set(space.Main(*s)) })
}

// stepValue changes every step of the main run.
func stepValue(rule string, dimension space.Dimension, name string, set func(*scenario.Step)) *space.Value {
	return runValue(rule, dimension, name, func(r *scenario.Run) {
		for i := range r.Script {
			set(&r.Script[i])
		}
	})
}

func attemptsOf(rule string, n int) *space.Value {
	name := fmt.Sprint("with Attempts: ", n)
	return value(rule, space.Attempts, name, func(s *scenario.Scenario) { s.Policy.Attempts = n })
}

func delayOf(rule string, d time.Duration) *space.Value {
	name := "with a Delay of " + evidence.Brief(d)
	return value(rule, space.Delay, name, func(s *scenario.Scenario) { s.Policy.Delay = d })
}

func multiplierOf(rule string, m float64) *space.Value {
	name := fmt.Sprint("with Multiplier: ", m)
	return value(rule, space.Multiplier, name, func(s *scenario.Scenario) { s.Policy.Multiplier = m })
}

func maxDelayOf(rule string, d time.Duration) *space.Value {
	name := "with a MaxDelay of " + evidence.Brief(d)
	return long(value(rule, space.MaxDelay, name, func(s *scenario.Scenario) { s.Policy.MaxDelay = d }))
}

func jitterOf(rule string, j float64) *space.Value {
	name := fmt.Sprint("with Jitter: ", j)
	return value(rule, space.Jitter, name, func(s *scenario.Scenario) { s.Policy.Jitter = j })
}

func filterOf(rule, name string, retryIf scenario.Predicate, retryOn ...scenario.Err) *space.Value {
	return value(rule, space.Filter, name, func(s *scenario.Scenario) {
		s.Policy.RetryIf = retryIf
		s.Policy.RetryOn = slices.Clone(retryOn)
	})
}

// last and nextToLast stand for the numbers of calls, counted back from the end.
const (
	last       = 0
	nextToLast = -1
)

func callNumber(n, calls int) int {
	if n > 0 {
		return n
	}
	return max(calls+n, 1)
}

// outcome has call n do something else than fail with ErrConn.
func outcome(rule, name string, n int, step scenario.Step) *space.Value {
	v := value(rule, space.Outcome, name, func(s *scenario.Scenario) {
		run := space.Main(*s)
		run.Script = []scenario.Step{step}
		if before := callNumber(n, schedule(*s).Attempts) - 1; before > 0 {
			run.Script = []scenario.Step{{Err: errConn, Again: before - 1}, step}
		}
	})
	return when(v, func(s scenario.Scenario) bool {
		return space.Calls(s) >= callNumber(n, schedule(s).Attempts) && !endsBeforeLastCall(s)
	})
}

// endsBeforeLastCall reports whether the context keeps the main run from the call that would have ended it.
func endsBeforeLastCall(s scenario.Scenario) bool {
	return contextEnds(s) && space.Main(s).Context.At.Call < space.Calls(s)
}

// shape dresses up every error of fn.
func shape(rule, name string, form scenario.Form) *space.Value {
	v := stepValue(rule, space.Shape, name, func(step *scenario.Step) {
		if step.Fails() && step.Err.Form == scenario.Bare && (form != scenario.TypedNil || step.Err == errConn) {
			step.Err.Form = form
		}
	})
	return when(v, func(s scenario.Scenario) bool { return space.Main(s).Script[0].Err.Form == form })
}

// ending ends the context at a moment that has to do with call n.
func ending(rule, name string, n int, set func(s scenario.Scenario, c *scenario.Context)) *space.Value {
	v := value(rule, space.Ending, name, func(s *scenario.Scenario) {
		c := &space.Main(*s).Context
		c.At.Call = callNumber(n, space.Calls(*s))
		set(*s, c)
	})
	return when(v, func(s scenario.Scenario) bool {
		return n == last || space.Main(s).Context.At.Call < space.Calls(s)
	})
}

// aLittle keeps a deadline off the instant that a pause ends.
const aLittle = 137*time.Microsecond + 1

// repeats leaves an answer that is right only half the time odds of 2^-24.
const repeats = 24

// inTurn makes the run n times.
func inTurn(n int) *space.Value {
	return value(attempts, space.Company, fmt.Sprint("in ", n, " runs"), func(s *scenario.Scenario) { repeat(s, n) })
}

// repeat leaves uneven gaps of over a second, which gives a generator seeded from the time a fair chance.
func repeat(s *scenario.Scenario, n int) {
	run := *space.Main(*s)
	s.Runs = make([]scenario.Run, n)
	state := uint64(n)
	for i := range s.Runs {
		state = state*6364136223846793005 + 1442695040888963407
		s.Runs[i] = run
		s.Runs[i].After = second + time.Duration(state>>28)
	}
}

// afterAnother puts a bystander before the run.
func afterAnother(rule, name string, before scenario.Run) *space.Value {
	return value(rule, space.Company, name, func(s *scenario.Scenario) {
		run := *space.Main(*s)
		run.After = second
		bystander := before
		bystander.Bystander = true
		bystander.Argument = run.Argument
		s.Runs = []scenario.Run{bystander, run}
	})
}

// when adds a condition without which the value does not matter.
func when(v *space.Value, matters func(scenario.Scenario) bool) *space.Value {
	before := v.Matters
	v.Matters = func(s scenario.Scenario) bool { return (before == nil || before(s)) && matters(s) }
	return v
}

func enabling(v *space.Value) *space.Value {
	v.Enables = true
	return v
}

func long(v *space.Value) *space.Value {
	v.Long = true
	return v
}

// standingFor sets what is left when the value is taken away.
func standingFor(plainer, v *space.Value) *space.Value {
	v.Plainer = plainer
	return v
}

func schedule(s scenario.Scenario) model.Schedule { return model.ScheduleOf(s.Policy) }

// finalStep is what the last call of the main run should do.
func finalStep(s scenario.Scenario) scenario.Step { return space.Main(s).Step(space.Calls(s)) }
