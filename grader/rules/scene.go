package rules

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
)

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

var succeeds = scenario.Step{}

func fails(err scenario.Err) scenario.Step { return scenario.Step{Err: err} }

func failsTimes(n int) scenario.Step { return scenario.Step{Err: errConn, Again: n - 1} }

func slowly(step scenario.Step, takes time.Duration) scenario.Step {
	step.Takes = takes
	return step
}

// A scene is a scenario being put together. Each method returns a changed copy.
type scene struct{ scenario.Scenario }

// attempts starts a scene in which every call fails with a retryable error and
// every other setting is harmless.
func attempts(n int) scene {
	return scene{scenario.Scenario{
		Policy: scenario.Policy{Attempts: n, Delay: second, Multiplier: 2, MaxDelay: time.Hour, RetryOn: []scenario.Err{errConn}},
		Runs:   []scenario.Run{{Script: []scenario.Step{fails(errConn)}}},
	}}
}

func (s scene) attempts(n int) scene               { s.Policy.Attempts = n; return s }
func (s scene) delay(d time.Duration) scene        { s.Policy.Delay = d; return s }
func (s scene) multiplier(m float64) scene         { s.Policy.Multiplier = m; return s }
func (s scene) maxDelay(d time.Duration) scene     { s.Policy.MaxDelay = d; return s }
func (s scene) jitter(j float64) scene             { s.Policy.Jitter = j; return s }
func (s scene) retryOn(errs ...scenario.Err) scene { s.Policy.RetryOn = errs; return s }
func (s scene) retryIf(p scenario.Predicate) scene { s.Policy.RetryIf = p; return s }
func (s scene) emptyRetryOn() scene                { s.Policy.EmptyRetryOn = true; return s.retryOn() }
func (s scene) onRetry() scene                     { s.Policy.OnRetry = true; return s }
func (s scene) nilClock() scene                    { s.Policy.NilClock = true; return s }
func (s scene) wrapped() scene                     { s.Wrapped = true; return s }
func (s scene) findingLeaks() scene                { s.FindLeaks = true; return s }

// last changes the scene's last run.
func (s scene) last(change func(*scenario.Run)) scene {
	s.Runs = slices.Clone(s.Runs)
	change(&s.Runs[len(s.Runs)-1])
	return s
}

// then adds a run, which the methods below go on to shape.
func (s scene) then(script ...scenario.Step) scene {
	s.Runs = append(slices.Clip(s.Runs), scenario.Run{Script: script})
	return s
}

func (s scene) script(steps ...scenario.Step) scene {
	return s.last(func(r *scenario.Run) { r.Script = steps })
}

func (s scene) after(d time.Duration) scene {
	return s.last(func(r *scenario.Run) { r.After = d })
}

func (s scene) background() scene {
	return s.last(func(r *scenario.Run) { r.Context.Background = true })
}

// deadline is set a little past d, so that it never falls on the end of a pause.
func (s scene) deadline(d time.Duration) scene {
	return s.last(func(r *scenario.Run) { r.Context.Deadline = d + 137*time.Microsecond + 1 })
}

func (s scene) withCause() scene {
	return s.last(func(r *scenario.Run) { r.Context.Cause = true })
}

func (s scene) cancel(trigger scenario.Trigger, call int, after time.Duration) scene {
	return s.last(func(r *scenario.Run) {
		r.Context.Cancel, r.Context.At = trigger, scenario.Moment{Call: call, After: after}
	})
}

func (s scene) cancelled() scene { return s.cancel(scenario.BeforeDo, 0, 0) }

// cancelInPause cancels about a third of the way through the pause.
func (s scene) cancelInPause(n int) scene {
	return s.cancel(scenario.InPause, n, base(s.Policy, n)*3/10+ms)
}

func (s scene) cancelAsPauseEnds(n int) scene {
	return s.cancel(scenario.AsPauseEnds, n, base(s.Policy, n)*3/4)
}

// frozen stops the clock a little past a round instant. On the very instant
// that a timer fires, the answer could Reset it and run on.
func frozen(s scene, pause int, after time.Duration) scene {
	return s.last(func(r *scenario.Run) { r.Freeze = scenario.Moment{Call: pause, After: after + 37} })
}

// times repeats the scene's run, at uneven gaps of over a second, which gives
// a generator seeded from the time a fair chance.
func (s scene) times(n int) scene {
	run, least, gaps := s.Runs[0], second+s.Runs[0].After, newGenerator(uint64(n))
	s.Runs = make([]scenario.Run, n)
	for i := range s.Runs {
		run.After = least + time.Duration(gaps.Int64N(int64(time.Minute)))
		s.Runs[i] = run
	}
	return s
}
