package build

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/toolchain"
)

// buildPlain builds with go build, and uses nothing that Go does not document.
func (p *Program) buildPlain(ctx context.Context, imports []string) error {
	k := p.kit
	module, err := toolchain.NewModule(k.module)
	if err != nil {
		return err
	}
	defer module.Remove()
	goBuild := append([]string{"build"}, k.goFlags()...)

	// The imports go first, so that the limits count only the submission.
	args := slices.Concat(goBuild, []string{"--", childPackage, bubblePackage}, imports)
	if _, err := toolchain.Output(ctx, k.Command(module, k.Race, args...)); err != nil {
		return err
	}

	dir := filepath.Join(module.Dir, "cmd", "grade", sourceDir) // from where it may import the child
	return p.withEitherAdapter(ctx, func(ctx context.Context, sources files.Set) error {
		if err := sources.Write(dir); err != nil {
			return err
		}
		// Inlining is off as in a fast build, so that stacks have the same lines.
		args := slices.Concat(goBuild, []string{"-gcflags=-l", "-ldflags=-s -w", "-o", p.Path}, sourceNames(sources))
		cmd := k.Command(module, k.Race, args...)
		cmd.Dir = dir
		err := p.diagnose(p.runLimited(ctx, cmd))
		if fault, ok := errors.AsType[*submission.Fault](err); ok {
			return inDoubt(fault) // nothing has checked the go command's cache
		}
		return err
	})
}
