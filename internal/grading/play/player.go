// Package play plays scenarios in child processes, and turns whatever a
// submission does to its process into a trace.
package play

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/machine/sandbox"
)

// A Player plays one submission's scenarios.
type Player struct {
	program     string
	recorded    func(context.Context) (string, error) // the program for replays
	jail        sandbox.Jail
	roomy       bool
	cpuUsed     atomic.Int64                   // by all its processes, as a time.Duration
	initFailure atomic.Pointer[scenario.Trace] // no scenario can change what init does
	crashed     atomic.Bool
	unruly      atomic.Bool // it has passed a limit
	doubted     atomic.Bool // one of its processes ended in a way that the machine could have caused
	sawExit     atomic.Bool

	kept    *session       // waits for the next batch
	closing sync.WaitGroup // sessions that are being ended
}

// New returns a Player for a built program, with the CPU time that is already spent on it.
// The caller closes it.
func New(program string, jail sandbox.Jail, spent time.Duration) *Player {
	p := &Player{program: program, jail: jail}
	p.cpuUsed.Store(int64(spent))
	return p
}

// Play is a judge.Player. Each process plays its share until the first crash.
func (p *Player) Play(ctx context.Context, asked []scenario.Scenario) ([]*scenario.Trace, error) {
	traces := make([]*scenario.Trace, len(asked))
	group, ctx := errgroup.WithContext(ctx)
	for process, share := range shareOut(asked, !p.crashed.Load()) {
		scenarios := make([]scenario.Scenario, len(share))
		for i, index := range share {
			scenarios[i] = asked[index]
		}
		group.Go(func() error {
			if process == scenario.LaterProcess {
				time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
			}
			played, err := p.playInChild(ctx, batch{scenarios: scenarios, main: process == scenario.FirstProcess})
			for i := range played {
				traces[share[i]] = &played[i]
			}
			return err
		})
	}
	return traces, group.Wait()
}

// DoubleMemory doubles the limits on memory. Call it before anything is played.
func (p *Player) DoubleMemory() { p.roomy = true }

// InDoubt reports whether a trace blames the submission for something that a
// sick or slow machine would also have done to a right answer.
func (p *Player) InDoubt() bool { return p.doubted.Load() }

// SawExit reports whether a trace says that the submission called os.Exit, with
// only an exit code to show for it. On Windows, a kill from outside leaves the same.
func (p *Player) SawExit() bool { return p.sawExit.Load() }

// Output runs the program with arguments and no scenarios, and returns what it printed.
func (p *Player) Output(ctx context.Context, args ...string) (string, error) {
	a, err := p.playToBeSure(ctx, batch{args: args})
	return a.output, err
}

// playInChild returns the traces of the first scenarios, and at least one.
func (p *Player) playInChild(ctx context.Context, b batch) ([]scenario.Trace, error) {
	if p.outOfTime() {
		p.doubted.Store(true)
		return slices.Repeat([]scenario.Trace{{Abort: scenario.OutOfTime}}, len(b.scenarios)), nil
	}
	if failure := p.initFailure.Load(); failure != nil {
		return slices.Repeat([]scenario.Trace{*failure}, len(b.scenarios)), nil
	}
	a, err := p.playToBeSure(ctx, b)
	if err != nil {
		return nil, err
	}
	if a.ending == nil {
		return a.played, nil
	}

	p.crashed.Store(true)
	if a.ending.blame != certain {
		p.doubted.Store(true)
	}
	if a.ending.bareExit {
		p.sawExit.Store(true)
	}
	last := &a.ending.trace
	if last.Abort == scenario.Stalled {
		p.cpuUsed.Add(int64(stallCharge))
	}
	if !a.pastInit() {
		failure := duringInit(*last)
		p.initFailure.Store(&failure)
		return slices.Repeat([]scenario.Trace{failure}, len(b.scenarios)), nil
	}
	if last.Detail == overBudget {
		*last = scenario.Trace{Abort: scenario.OutOfTime} // which scenario was running says nothing of the cause
	}
	return a.traces(), nil
}

// duringInit words the trace of a process that never came to a scenario.
func duringInit(trace scenario.Trace) scenario.Trace {
	if trace.Abort == scenario.Stalled {
		trace.Abort = scenario.Killed
		trace.Detail = "it is blocked"
	}
	trace.Detail = "during init, " + trace.Detail
	return trace
}
