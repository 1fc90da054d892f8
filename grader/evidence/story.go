package evidence

import (
	"fmt"
	"strings"
	"time"

	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

// A telling gathers the parts of a story.
type telling []string

func (t *telling) add(applies bool, format string, args ...any) {
	if applies {
		*t = append(*t, fmt.Sprintf(format, args...))
	}
}

// story tells what the scenario does to the run.
func story(r *model.Run) string {
	t := telling{scriptStory(r.Script)}
	t.add(r.Uneven, "calls take uneven times")
	t.context(r.Context)
	t.clock(r)
	t.caller(r)
	return strings.Join(t, "; ")
}

func (t *telling) context(c scenario.Context) {
	t.add(c.Background, "ctx is context.Background()")
	t.add(c.Deadline < 0, "the deadline of ctx has passed")
	t.add(c.Deadline > 0, "ctx has a deadline at %s", Brief(c.Deadline.Truncate(time.Millisecond)))
	t.add(c.Cancel == scenario.BeforeDo, "ctx is already cancelled")
	t.add(c.Cancel == scenario.InCall, "ctx is cancelled during call %d", c.At.Call)
	t.add(c.Cancel == scenario.InRetryIf, "RetryIf cancels ctx after call %d", c.At.Call)
	t.add(c.Cancel == scenario.InOnRetry, "OnRetry cancels ctx after call %d", c.At.Call)
	t.add(c.Cancel == scenario.InPause, "ctx is cancelled %s into pause %d", Brief(c.At.After), c.At.Call)
	t.add(c.Cancel.BothReady(), "Do wakes from pause %d to find it over and ctx cancelled", c.At.Call)
	t.add(c.Cause, "ctx ends with a custom cause")
}

func (t *telling) clock(r *model.Run) {
	clock := r.Play.Policy.Clock
	t.add(clock == scenario.NilClock, "Clock is nil")
	t.add(clock == scenario.StoppableClock && r.Freeze.Call == 0, "Policy.Clock shows another year")
	t.add(r.Freeze.Call > 0, "Policy.Clock stops for %s, %s into pause %d",
		Brief(scenario.FreezeLength), Brief(r.Freeze.After), r.Freeze.Call)
}

func (t *telling) caller(r *model.Run) {
	p := r.Play
	t.add(p.Types == scenario.Interfaces, "the type parameters are any")
	t.add(p.Types == scenario.Pointers, "the type parameters are pointers")
	t.add(p.Types == scenario.Slices, "the type parameters are slices")
	t.add(p.Wrapped, "through Wrap")
	t.add(p.Wrapped && r.Argument == scenario.SharedArgument && len(p.Runs) > 1, "the same argument each time")
	t.add(p.Wrapped && r.Argument == scenario.ZeroArgument, "the argument is the zero value")
	t.add(r.Inside, "inside the fn of another Do")
	if len(p.Runs) == 1 {
		return
	}
	t.add(p.Concurrent, "caller %d of %d at a time", r.Index+1, len(p.Runs))
	t.add(!p.Concurrent, "run %d of %d", r.Index+1, len(p.Runs))
	if first := p.Runs[0]; first.Bystander && r.Index > 0 && !p.Concurrent {
		before := telling{scriptStory(first.Script)}
		before.context(first.Context)
		t.add(true, "in run 1, %s", strings.Join(before, " and "))
	}
}

func scriptStory(script []scenario.Step) string {
	parts := make([]string, len(script))
	from := 1
	for i, step := range script {
		var who string
		switch {
		case len(script) == 1:
			who = "every call"
		case i == len(script)-1 && step.Fails():
			who = "each later one"
		case step.Again > 0:
			who = fmt.Sprintf("each of calls %d to %d", from, from+step.Again)
		default:
			who = fmt.Sprint("call ", from)
		}
		parts[i] = who + " " + stepStory(step)
		from += 1 + step.Again
	}
	return strings.Join(parts, ", ")
}

var panicValues = [...]string{
	scenario.PanicString:       `"boom"`,
	scenario.PanicError:        "ErrConn",
	scenario.PanicRuntimeError: "a runtime.Error",
	scenario.PanicSlice:        `[]string{"boom"}`,
}

// CallOutcome says in a few words what a call of fn came to.
func CallOutcome(step scenario.Step) string {
	if step.Fails() && !step.Secondhand && step.Takes == 0 {
		return step.Err.String()
	}
	return stepStory(step)
}

func stepStory(step scenario.Step) (story string) {
	switch {
	case step.Panic != scenario.NoPanic:
		story = "panics with " + panicValues[step.Panic]
	case step.Fails() && step.Secondhand:
		story = "fails with what another Do made of " + step.Err.String()
	case step.Fails():
		story = "fails with " + step.Err.String()
	case step.Zero:
		story = "succeeds with the zero value"
	default:
		story = "succeeds"
	}
	if step.Takes > 0 {
		story += " after " + Brief(step.Takes)
	}
	return story
}
