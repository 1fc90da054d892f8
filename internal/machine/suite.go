package machine

import (
	"context"
	"errors"
	"os"

	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/machine/scratch"
	"example.com/retrykata/internal/rounds/test/suite"
)

// A SuiteJudge runs a suite as often as it wants. It may be called twice, and then only the second call counts.
type SuiteJudge func(context.Context, *play.SuiteRunner) error

// RunSuite is Run for a suite of tests.
func (m *Machine) RunSuite(
	ctx context.Context, kit *build.SuiteKit, s *suite.Suite, judge SuiteJudge,
) (*build.Program, error) {
	return m.fairly(ctx, func() (*build.Program, bool, error) { return m.attemptSuite(ctx, kit, s, judge) })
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
