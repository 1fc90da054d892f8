// Package inprocess plays scenarios inside a Go test. It is not public API.
package inprocess

import (
	"context"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"

	"example.com/retrykata/grader/probe"
	"example.com/retrykata/grader/scenario"
)

// Funcs hides the Policy type of a submission's two functions. wrap may be nil.
func Funcs[Policy, In, Out any](
	do func(context.Context, Policy, func(context.Context) (Out, error)) (Out, error),
	wrap func(Policy, func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error),
) (funcs probe.Funcs[In, Out]) {
	funcs.Do = func(ctx context.Context, p probe.AnyPolicy, fn func(context.Context) (Out, error)) (Out, error) {
		return do(ctx, *p.(*Policy), fn)
	}
	if wrap != nil {
		type lookup = func(context.Context, In) (Out, error)
		funcs.Wrap = func(p probe.AnyPolicy, fn lookup) lookup { return wrap(*p.(*Policy), fn) }
	}
	return funcs
}

// Subject is a submission with its types fixed, as they must be to pass its functions around.
func Subject[Policy any](
	do func(context.Context, Policy, func(context.Context) (int, error)) (int, error),
	wrap func(Policy, func(context.Context, string) (int, error)) func(context.Context, string) (int, error),
) probe.Subject {
	return probe.Subject{NewPolicy: func() probe.AnyPolicy { return new(Policy) }, Ints: Funcs(do, wrap)}
}

// A Player plays in this process, and skips what would need another.
type Player struct {
	t       *testing.T
	subject probe.Subject
	stalled bool // a lock is held for good, so nothing more can be learnt here
}

// NewPlayer returns a Player whose bubbles belong to t.
func NewPlayer(t *testing.T, subject probe.Subject) *Player { return &Player{t: t, subject: subject} }

// Play is a judge.Player.
func (p *Player) Play(batch []scenario.Scenario) ([]*scenario.Trace, error) {
	return p.playUnless(batch, func(scenario.Scenario) bool { return false })
}

// PlayApart is a judge.Player that skips scenarios in which calls of Do overlap.
func (p *Player) PlayApart(batch []scenario.Scenario) ([]*scenario.Trace, error) {
	return p.playUnless(batch, func(s scenario.Scenario) bool {
		return s.Concurrent || slices.ContainsFunc(s.Runs, func(r scenario.Run) bool { return r.Inside })
	})
}

func (p *Player) playUnless(batch []scenario.Scenario, skip func(scenario.Scenario) bool) ([]*scenario.Trace, error) {
	traces := make([]*scenario.Trace, len(batch))
	var here []scenario.Scenario
	results := collector{player: p}
	for i, s := range batch {
		if p.stalled || skip(s) || s.Process == scenario.SecondProcess || s.Process == scenario.LaterProcess {
			traces[i] = &scenario.Trace{Abort: scenario.Skipped}
			continue
		}
		here = append(here, s)
		results.slots = append(results.slots, &traces[i])
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // as the probe needs
	inBubble := func(f func()) { synctest.Test(p.t, func(*testing.T) { f() }) }
	probe.Play(probe.Bubbles{Run: inBubble, Wait: synctest.Wait}, p.subject, probe.Once(here...), &results)
	return traces, nil
}

// A collector stores each trace in the next slot.
type collector struct {
	player *Player
	slots  []**scenario.Trace
}

func (c *collector) Progressed() {}

func (c *collector) Finished(trace scenario.Trace) {
	*c.slots[0] = &trace
	c.slots = c.slots[1:]
	if trace.Abort == scenario.Stalled {
		c.player.stalled = true
	}
}
