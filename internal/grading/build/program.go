package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/toolchain"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// A Program is a submission linked with the probe.
type Program struct {
	Path string
	CPU  time.Duration // that building it took

	kit    *Kit
	dir    string
	source *submission.Submission

	plan     *instrument.Plan // the recording calls to compile in, if any
	recorded *Program         // the twin that has them, once it is built
}

// ErrInDoubt comes with a *submission.Fault that a sick machine could also have caused.
var ErrInDoubt = errors.New("unless the machine is at fault")

func inDoubt(fault *submission.Fault) error { return fmt.Errorf("%w, %w", fault, ErrInDoubt) }

// Build makes a program in dir. An error of the submission's own is a *submission.Fault.
func (k *Kit) Build(ctx context.Context, dir string, s *submission.Submission, imports []string) (*Program, error) {
	if !s.Declares("Do") {
		return nil, submission.Broken("there is no Do; want %s", scenario.DoSignature)
	}
	if !s.Declares("Policy") {
		return nil, submission.Broken("there is no type Policy; keep the one from the stub")
	}
	p := &Program{Path: filepath.Join(dir, toolchain.Executable("probe")), kit: k, dir: dir, source: s}
	if k.Plain {
		return p, p.buildPlain(ctx, imports)
	}
	needed := append([]string{childPackage}, imports...)
	return p, k.fromArchives(ctx, needed, func() error { return p.buildFast(ctx) })
}
