package play

import (
	"context"

	"example.com/retrykata/grader/scenario"
)

// A batch is some scenarios for one process to play.
type batch struct {
	scenarios []scenario.Scenario
	args      []string // for the program
	main      bool     // it may be played in the kept session, and its own may be kept
}

// An account is all that is known of a batch once it is over.
type account struct {
	log
	ending *ending // nil if every scenario was played
	output string  // the start of all that the process printed
}

// traces returns those that count. If an earlier scenario left goroutines behind,
// they may be what ended the last, so that one is left for a fresh process.
func (a account) traces() []scenario.Trace {
	if a.ending == nil || a.untidy() {
		return a.played
	}
	return append(a.played, a.ending.trace)
}

// playBatch plays a batch until it is done, or its process is.
func (p *Player) playBatch(ctx context.Context, b batch) (account, error) {
	s, err := p.sessionFor(b)
	if err != nil {
		return account{}, err
	}
	s.send(b.scenarios)
	limit, err := p.supervise(ctx, s)
	switch {
	case err != nil:
		s.end()
		return account{}, err
	case b.main && limit == "" && s.isFit():
		p.kept = s
		return account{log: s.log}, nil
	case s.done():
		p.closing.Go(s.end) // that takes a while, and the judge need not wait
		return account{log: s.log}, nil
	}

	s.Stop()
	defer s.removeFiles()
	s.readOn()
	a := account{log: s.log, output: excerpt(s.output, 0, keptOutput, keptOutput)}
	if a.signs == 0 || len(a.played) < a.wanted {
		a.ending = postMortem(s.remains(s.log, limit))
	}
	return a, nil
}

func (p *Player) sessionFor(b batch) (*session, error) {
	if !b.main || p.kept == nil {
		return p.newSession(b.args...)
	}
	s := p.kept
	p.kept = nil
	if b.scenarios[0].Process == scenario.AnyProcess {
		return s, nil
	}
	p.closing.Go(s.end) // the scenario must be a process's first
	return p.newSession(b.args...)
}

// playToBeSure plays a batch, and again in a new process if the first left no evidence
// of what ended it. What a submission does, it does again. A kill from outside, or a
// moment's lack of memory or threads, seldom strikes twice.
func (p *Player) playToBeSure(ctx context.Context, b batch) (account, error) {
	first, err := p.playBatch(ctx, b)
	if err != nil || first.ending == nil || first.ending.blame != ifRepeated {
		return first, err
	}
	second, err := p.playBatch(ctx, b)
	if err != nil || second.ending == nil {
		return second, err
	}
	return second, second.ending.fault
}

// Close ends the player's processes.
func (p *Player) Close() {
	if p.kept != nil {
		p.kept.end()
		p.kept = nil
	}
	p.closing.Wait()
}
