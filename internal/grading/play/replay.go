package play

import (
	"context"

	"example.com/retrykata/grader/scenario"
)

// RecordWith tells the player how to come by a program that can record.
func (p *Player) RecordWith(program func(context.Context) (string, error)) { p.recorded = program }

// Replay plays scenarios that ask for a recording. A trace is nil if none could be
// made. Nothing that happens here counts for or against the submission.
func (p *Player) Replay(ctx context.Context, scenarios []scenario.Scenario) []*scenario.Trace {
	traces := make([]*scenario.Trace, len(scenarios))
	if p.recorded == nil || p.initFailure.Load() != nil {
		return traces
	}
	program, err := p.recorded(ctx)
	if err != nil {
		return traces
	}
	apart := New(program, p.jail, cpuBudget-replayBudget)
	apart.roomy = p.roomy
	apart.unruly.Store(p.unruly.Load())
	defer apart.Close()
	if program == p.program {
		apart.kept = p.kept
		p.kept = nil
	}
	for done := 0; done < len(scenarios) && !apart.outOfTime(); {
		a, err := apart.playBatch(ctx, batch{scenarios: scenarios[done:], main: true})
		if err != nil || !a.pastInit() {
			break
		}
		played := a.traces()
		for i := range played {
			traces[done] = &played[i]
			done++
		}
	}
	return traces
}
