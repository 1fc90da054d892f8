package grading

import (
	"context"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/write/replay"
)

// judgeAnswer is judge for the write round and the fix round.
func (g *Grader) judgeAnswer(ctx context.Context, s *submission.Submission, r *result.Result) error {
	s = screen.WithoutDemo(s)
	if err := g.screen(s); err != nil {
		return err
	}
	var outcome judge.Outcome
	var recordings map[string]*replay.Recording
	program, err := g.machine.Run(ctx, s, func(ctx context.Context, player *play.Player) (err error) {
		outcome, err = playPlan(ctx, g.plan(), player)
		recordings = replay.Record(ctx, player.Replay, outcome.Verdicts)
		return err
	})
	if err != nil {
		return err
	}

	answer := replay.Answer{Submission: s, Sites: program.Sites()}
	for _, verdict := range outcome.Verdicts {
		mark := markOf(verdict)
		if verdict.Failure != nil {
			known := knownLines(s, program, verdict.Failure)
			mark.Lines, mark.Replay = recordings[mark.ID].Explain(answer, known)
		}
		g.add(r, verdict.Rule, mark)
	}
	if outcome.NotStarted {
		r.Status = result.NotStarted
		return nil
	}
	r.Reading = &result.Reading{FirstExample: outcome.Facts, Causes: outcome.Causes()}
	r.Status = result.Passed
	if toFix := outcome.ToFix(); len(toFix) > 0 {
		r.Status = result.Failed
		r.FixOrder = toFix
	}
	return nil
}
