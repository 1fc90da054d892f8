package machine

import (
	"context"
	"errors"
	"os"

	"example.com/retrykata/cmd/grade/internal/build"
	"example.com/retrykata/cmd/grade/internal/play"
	"example.com/retrykata/cmd/grade/internal/scratch"
	"example.com/retrykata/cmd/grade/internal/screen"
	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/cmd/grade/internal/suite"
)

// A SuiteJudge runs a suite as often as it wants. It may be called twice, and then only the second call counts.
type SuiteJudge func(context.Context, *play.SuiteRunner) error

// RunSuite is Run for a suite of tests.
func (m *Machine) RunSuite(
	ctx context.Context, kit *build.SuiteKit, s *suite.Suite, judge SuiteJudge,
) (*build.Program, error) {
	program, inDoubt, err := m.attemptSuite(ctx, kit, s, judge)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	_, isFault := errors.AsType[*submission.Fault](err)
	failed := err != nil && !isFault
	if !inDoubt && !failed {
		return program, err
	}

	if err := m.check(ctx); err != nil {
		return nil, err
	}
	if failed { // whatever it was has passed
		program, _, err = m.attemptSuite(ctx, kit, s, judge)
	}
	return program, withAdvice(err)
}

func (m *Machine) attemptSuite(
	ctx context.Context, kit *build.SuiteKit, s *suite.Suite, judge SuiteJudge,
) (program *build.Program, inDoubt bool, err error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)

	program, err = kit.Build(ctx, dir, s, screen.Imports(s.Submission))
	if err != nil {
		return nil, errors.Is(err, build.ErrInDoubt), err
	}
	runner := play.NewSuiteRunner(program.Path, m.Jail)
	err = judge(ctx, runner)
	return program, runner.InDoubt(), err
}
