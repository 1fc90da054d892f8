package probe

import (
	"runtime"
	"time"

	"example.com/retrykata/grader/scenario"
)

// An Observer hears how the playing goes, from more than one goroutine.
type Observer interface {
	Progressed()             // the submission is still making calls
	Finished(scenario.Trace) // the next scenario's trace
}

// A Witness is an Observer that takes events as they happen, for a scenario that its process will not survive.
type Witness interface {
	Recorded(event scenario.Event, last bool)
}

// Bubbles is testing/synctest, without the need for a *testing.T.
type Bubbles struct {
	Run  func(func())
	Wait func()
}

// A prober plays a queue of scenarios.
type prober struct {
	bubbles Bubbles
	layout
	subject  Subject
	byTypes  [4]numbered
	observer Observer
	batches  <-chan []scenario.Scenario
	queue    []scenario.Scenario // what is left of the current batch
	between  unseen              // 1 while it waits for a batch
	hangs    int
	races    int
	leaks    leakFinder
	progress unseen
	recorder *recorder // nil except in a replay

	// These belong to the current bubble.
	worker    *worker
	impatient *time.Timer
	lastCall  unseen // in nanoseconds of the bubble's time
	stuck     bool   // the submission never gave a goroutine back
}

// Play plays scenarios in order, with GOMAXPROCS at 1, until there are no more. It stops
// early if a scenario stalls, and then leaves that one's goroutines behind.
func Play(bubbles Bubbles, subject Subject, batches <-chan []scenario.Scenario, observer Observer) {
	p := &prober{bubbles: bubbles, subject: subject, byTypes: subject.byTypes(), observer: observer, batches: batches}
	p.layout = subject.layout()
	for p.hasMore() {
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			defer func() { _ = recover() }() // a bubble panics over the leaks that a trace has noted
			bubbles.Run(p.playInBubble)
		}()
		stacks, stalled := p.watch(ended)
		if stalled {
			events := p.recorder.kept()
			observer.Finished(scenario.Trace{Lacks: p.lacks, Abort: scenario.Stalled, Stack: stacks, Events: events})
			return
		}
	}
}

// hasMore waits for the next batch, if this one is done. A bubble's time stands still meanwhile.
func (p *prober) hasMore() bool {
	if len(p.queue) == 0 {
		p.between.set(1)
		p.queue = <-p.batches
		p.between.set(0)
	}
	return len(p.queue) > 0
}

// Once returns the batches for a Play that has just these scenarios.
func Once(scenarios ...scenario.Scenario) <-chan []scenario.Scenario {
	batches := make(chan []scenario.Scenario, 1)
	batches <- scenarios
	close(batches)
	return batches
}

// bubbleLifetime keeps well short of 2262, where a bubble's nanoseconds overflow.
const bubbleLifetime = 100 * 365 * 24 * time.Hour

// playInBubble keeps one bubble for as long as it is clean. So no two runs
// start at the same instant, and a timer or channel that the submission keeps
// between calls stays usable.
func (p *prober) playInBubble() {
	p.worker = startWorker()
	defer p.worker.dismiss()
	p.impatient = time.NewTimer(patience)
	p.stuck = false
	p.lastCall.set(0)
	born := time.Now()
	goroutines := runtime.NumGoroutine()
	p.leaks.reset()
	for time.Since(born) < bubbleLifetime && p.hasMore() {
		next := p.queue[0]
		p.queue = p.queue[1:]
		goroutines = min(goroutines, runtime.NumGoroutine()) // in case one of ours was still exiting
		trace := p.play(next, goroutines)
		trace.Lacks = p.lacks
		trace.Raced = raceErrors() > p.races
		p.races = raceErrors()
		p.progress.increase()
		p.observer.Finished(trace)
		if trace.Untidy {
			return
		}
	}
}

// aftermath outlasts any pause, so that a forgotten AfterFunc fires in its own scenario.
const aftermath = 49*time.Hour + 1234567891

func (p *prober) play(s scenario.Scenario, goroutines int) scenario.Trace {
	funcs := p.byTypes[s.Types]
	if funcs.do == nil || s.Wrapped && funcs.wrap == nil {
		return scenario.Trace{Abort: scenario.Skipped}
	}
	p.leaks.prepare()
	p.record(s.Recording)
	trial := newTrial(p, s)
	trial.perform()

	var leak string
	tidy := func() bool {
		p.bubbles.Wait()
		more := runtime.NumGoroutine() > goroutines
		// On one processor the count is exact, and far cheaper than goleak.
		if more && !p.stuck {
			leak = p.leaks.find()
		}
		return leak == "" && !more
	}
	if tidy() {
		time.Sleep(aftermath)
		tidy()
	}
	trace := trial.trace()
	trace.Events = p.recorder.kept()
	if p.stuck {
		trace.Stack = p.whereStuck()
	}
	trial.release()
	p.bubbles.Wait()
	trace.Leak = leak
	trace.Untidy = p.stuck || runtime.NumGoroutine() > goroutines
	return trace
}
