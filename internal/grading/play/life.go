package play

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"example.com/retrykata/grader/scenario"
)

// A life is all that is known of a child once it is over.
type life struct {
	log
	ending *ending // nil if it played every scenario
	output string  // the start of all that it printed
}

// live runs one child to its end.
func (p *Player) live(ctx context.Context, scenarios []scenario.Scenario, args ...string) (life, error) {
	c := &child{roomy: p.roomy}
	defer c.removeFiles()
	if err := c.start(exec.Command(p.program, args...), p.jail, scenarios); err != nil {
		return life{}, fmt.Errorf("starting the submission: %w", err)
	}
	limit, err := p.supervise(ctx, c)
	if err != nil {
		return life{}, err
	}
	most := max(len(scenarios), 1) // with none, there are still its signs of life
	l := life{log: c.readLog(most), output: excerpt(c.output, 0, keptOutput, keptOutput)}
	if l.signs == 0 || len(l.traces) < len(scenarios) {
		l.ending = postMortem(c.remains(l.log, limit))
	}
	return l, nil
}

// liveToBeSure runs a child, and another if the first left no evidence of what
// ended it. What a submission does, it does again. A kill from outside, or a
// moment's lack of memory or threads, seldom strikes twice.
func (p *Player) liveToBeSure(ctx context.Context, scenarios []scenario.Scenario, args ...string) (life, error) {
	first, err := p.live(ctx, scenarios, args...)
	if err != nil || first.ending == nil || first.ending.blame != ifRepeated {
		return first, err
	}
	second, err := p.live(ctx, scenarios, args...)
	if err != nil || second.ending == nil {
		return second, err
	}
	return second, second.ending.fault
}

// untidy reports whether the child left goroutines behind, which may be to blame for its ending.
func (l life) untidy() bool {
	return slices.ContainsFunc(l.traces, func(t scenario.Trace) bool { return t.Untidy })
}
