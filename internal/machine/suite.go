package machine

import (
	"context"

	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/rounds/test/suite"
)

// A SuiteJudge runs a suite as often as it wants. It may be called twice, and then only the second call counts.
type SuiteJudge func(context.Context, *play.SuiteRunner) error

// RunSuite is Run for a suite of tests.
func (m *Machine) RunSuite(
	ctx context.Context, kit *build.SuiteKit, s *suite.Suite, judge SuiteJudge,
) (*build.Program, error) {
	return m.fairly(ctx, job{
		build: func(dir string) (*build.Program, error) { return kit.Build(ctx, dir, s, screen.Imports(s.Submission)) },
		use: func(program *build.Program) (bool, error) {
			runner := play.NewSuiteRunner(program.Path, m.Jail)
			err := judge(ctx, runner)
			return runner.InDoubt(), err
		},
	})
}
