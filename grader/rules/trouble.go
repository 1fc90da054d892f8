package rules

import "example.com/retrykata/grader/scenario"

// breakdown reports a scene that ended in a crash or a panic of the submission's own.
func (p play) breakdown() *finding {
	switch p.Abort {
	case scenario.Skipped:
		return unmet("the scenario could not be played")
	case scenario.Stalled:
		if p.Concurrent {
			return p.fail("one caller waits for a lock or channel that another holds while time passes").
				hinting("what do the callers share, and for how long?")
		}
		return p.fail("Do is blocked for ever on a lock or channel").hinting(unruly)
	case scenario.Killed:
		return p.fail("%s", p.Detail).hinting(unruly)
	}
	return first(p.runs(), func(r run) *finding {
		switch r.Ending {
		case scenario.Panicked:
			if r.Step(len(r.Calls)).Panic && len(r.Calls) > 0 {
				return nil // the panics rule judges what becomes of a panic in fn
			}
			return r.fail("it panicked: %s", r.Panic).hinting(unruly)
		case scenario.Exited:
			return r.fail("it ended the caller's goroutine with runtime.Goexit").hinting(unruly)
		}
		return nil
	})
}

// hang reports a run that neither ended nor went on. Past Attempts, that is a
// consequence of retrying for ever.
func (p play) hang() *finding {
	return first(p.runs(), func(r run) *finding {
		if r.Ending != scenario.Stuck || len(r.Calls) > attemptsOf(r.Policy)+1 {
			return nil
		}
		return r.fail("after %s, Do neither called fn nor returned for a week", plural(len(r.Calls), "call")).
			hinting("what is it waiting for, and for how long?")
	})
}

const unruly = "go test ./task plays this scenario where a debugger works"
