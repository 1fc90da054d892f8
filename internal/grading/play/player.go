// Package play plays scenarios in child processes, and turns whatever a
// submission does to its process into a trace.
package play

import (
	"cmp"
	"context"
	"slices"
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
}

// New returns a Player for a built program, with the CPU time that is already spent on it.
func New(program string, jail sandbox.Jail, spent time.Duration) *Player {
	p := &Player{program: program, jail: jail}
	p.cpuUsed.Store(int64(spent))
	return p
}

// Play is a rules.Player. Each process plays its share until the first crash.
func (p *Player) Play(ctx context.Context, batch []scenario.Scenario) ([]*scenario.Trace, error) {
	traces := make([]*scenario.Trace, len(batch))
	group, ctx := errgroup.WithContext(ctx)
	for process, share := range shareOut(batch, !p.crashed.Load()) {
		scenarios := make([]scenario.Scenario, len(share))
		for i, index := range share {
			scenarios[i] = batch[index]
		}
		group.Go(func() error {
			if process == scenario.LaterProcess {
				time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
			}
			played, err := p.playInChild(ctx, scenarios)
			for i := range played {
				traces[share[i]] = &played[i]
			}
			return err
		})
	}
	return traces, group.Wait()
}

// shareOut gives each process its scenarios, as indexes in playing order. Jitter
// needs two processes anyway, so they can halve the rest of the work. After a
// crash that would only crash twice over each mistake.
func shareOut(batch []scenario.Scenario, healthy bool) map[scenario.Process][]int {
	costs, dearestFirst := make([]int, len(batch)), make([]int, len(batch))
	for i, s := range batch {
		costs[i], dearestFirst[i] = s.Cost(), i
	}
	slices.SortStableFunc(dearestFirst, func(a, b int) int { return costs[b] - costs[a] })

	shares, loads := map[scenario.Process][]int{}, map[scenario.Process]int{}
	for _, i := range dearestFirst {
		process := batch[i].Process
		if process == scenario.AnyProcess {
			if process = scenario.FirstProcess; healthy && loads[scenario.SecondProcess] < loads[process] {
				process = scenario.SecondProcess
			}
		}
		shares[process], loads[process] = append(shares[process], i), loads[process]+costs[i]
	}
	for _, share := range shares {
		slices.SortFunc(share, func(a, b int) int { return cmp.Or(turn(batch[a])-turn(batch[b]), a-b) })
	}
	return shares
}

// turn puts first the scenario that a process must open with.
func turn(s scenario.Scenario) int {
	if s.Process != scenario.AnyProcess {
		return 0
	}
	return 1
}
