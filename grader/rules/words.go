package rules

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/retrykata/grader/scenario"
)

// policyLiteral writes a policy as Go that can be pasted.
func policyLiteral(p scenario.Policy) string {
	var fields []string
	add := func(set bool, name, value string) {
		if set {
			fields = append(fields, name+": "+value)
		}
	}
	errs := make([]string, len(p.RetryOn))
	for i, err := range p.RetryOn {
		if errs[i] = err.String(); !strings.HasSuffix(errs[i], ")") && err.Form != scenario.Bare {
			errs[i] = "target /* " + errs[i] + " */"
		}
	}
	add(p.Attempts != 0, "Attempts", strconv.Itoa(p.Attempts))
	add(p.Delay != 0, "Delay", durationLiteral(p.Delay))
	add(p.Multiplier != 0, "Multiplier", floatLiteral(p.Multiplier))
	add(p.MaxDelay != 0, "MaxDelay", durationLiteral(p.MaxDelay))
	add(p.Jitter != 0, "Jitter", floatLiteral(p.Jitter))
	add(len(errs) > 0 || p.EmptyRetryOn, "RetryOn", "[]error{"+strings.Join(errs, ", ")+"}")
	add(p.RetryIf != scenario.NoPredicate, "RetryIf", p.RetryIf.String())
	add(p.OnRetry, "OnRetry", "hook")
	return "Policy{" + strings.Join(fields, ", ") + "}"
}

func durationLiteral(d time.Duration) string {
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {second, "Second"}, {ms, "Millisecond"}, {1, "Nanosecond"}} {
		if d == unit.size {
			return "time." + unit.name
		} else if d%unit.size == 0 {
			return fmt.Sprintf("%d*time.%s", d/unit.size, unit.name)
		}
	}
	panic("unreachable: every duration is whole nanoseconds")
}

func floatLiteral(f float64) string {
	switch {
	case math.IsNaN(f):
		return "math.NaN()"
	case math.IsInf(f, 0):
		return fmt.Sprintf("math.Inf(%g)", math.Copysign(1, f))
	}
	return fmt.Sprint(f)
}

// brief writes a duration to four figures, enough to show an error past the tolerance.
func brief(d time.Duration) string {
	unit := time.Duration(1)
	for d.Abs()/unit >= 10000 {
		unit *= 10
	}
	text := d.Round(unit).String()
	if d >= time.Minute {
		text = strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(text)
	}
	return text
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (r run) countCalls() string {
	if r.Ending == scenario.Runaway {
		return "over " + plural(len(r.Calls), "time")
	}
	return plural(len(r.Calls), "time")
}

// story tells what the scenario does to the run.
func (r run) story() string {
	parts := []string{scriptStory(r.Script)}
	add := func(applies bool, format string, args ...any) {
		if applies {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	at, runs := r.Context.At, len(r.play.Runs)
	add(r.Uneven, "calls take uneven times")
	add(r.Context.Background, "ctx is context.Background()")
	add(r.Context.Deadline < 0, "the deadline of ctx has passed")
	add(r.Context.Deadline > 0, "ctx has a deadline at %s", brief(r.Context.Deadline.Truncate(ms)))
	add(r.Context.Cancel == scenario.BeforeDo, "ctx is already cancelled")
	add(r.Context.Cancel == scenario.InCall, "ctx is cancelled during call %d", at.Call)
	add(r.Context.Cancel == scenario.InRetryIf, "RetryIf cancels ctx after call %d", at.Call)
	add(r.Context.Cancel == scenario.InOnRetry, "OnRetry cancels ctx after call %d", at.Call)
	add(r.Context.Cancel == scenario.InPause, "ctx is cancelled %s into pause %d", brief(at.After), at.Call)
	add(r.Context.Cancel == scenario.AsPauseEnds, "Do wakes from pause %d to find it over and ctx cancelled", at.Call)
	add(r.Context.Cause, "ctx ends with a custom cause")
	add(r.Freeze.Call > 0, "Policy.Clock stops for %s, %s into pause %d", brief(scenario.FreezeLength), brief(r.Freeze.After), r.Freeze.Call)
	add(r.Policy.NilClock, "Clock is nil")
	add(r.play.Wrapped, "through Wrap")
	add(runs > 1 && r.play.Concurrent, "caller %d of %d at a time", r.index+1, runs)
	add(runs > 1 && !r.play.Concurrent, "run %d of %d", r.index+1, runs)
	return strings.Join(parts, "; ")
}

func scriptStory(script []scenario.Step) string {
	parts, from := make([]string, len(script)), 1
	for i, step := range script {
		var who string
		switch {
		case len(script) == 1:
			who = "every call"
		case i == len(script)-1 && step.Err.Sentinel != scenario.NoError && !step.Panic:
			who = "each later one"
		case step.Again > 0:
			who = fmt.Sprintf("each of calls %d to %d", from, from+step.Again)
		default:
			who = fmt.Sprint("call ", from)
		}
		parts[i], from = who+" "+stepStory(step), from+1+step.Again
	}
	return strings.Join(parts, ", ")
}

func stepStory(step scenario.Step) (story string) {
	switch failing := step.Err.Sentinel != scenario.NoError; {
	case step.Panic && failing:
		story = "panics with " + step.Err.String()
	case step.Panic:
		story = `panics with "boom"`
	case step.Nested:
		story = "fails with the error that another Do gave up with"
	case failing:
		story = "fails with " + step.Err.String()
	case step.Zero:
		story = "succeeds with the zero value"
	default:
		story = "succeeds"
	}
	if step.Takes > 0 {
		story += " after " + brief(step.Takes)
	}
	return story
}
