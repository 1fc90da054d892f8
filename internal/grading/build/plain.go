package build

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/toolchain"
)

// The plain way to build uses nothing that Go does not document.

// inModule calls build with a copy of the kit's module. The packages that it needs
// are compiled first, so that the limits count only the submission.
func (k *Kit) inModule(ctx context.Context, needed []string, build func(*toolchain.Module) error) error {
	module, err := toolchain.NewModule(k.module)
	if err != nil {
		return err
	}
	defer module.Remove()
	args := slices.Concat([]string{"build"}, k.goFlags(), []string{"--"}, needed)
	if _, err := toolchain.Output(ctx, k.Command(module, k.Race, args...)); err != nil {
		return err
	}
	return build(module)
}

// goBuild builds package main.
func (p *Program) goBuild(ctx context.Context, module *toolchain.Module, main unit) error {
	dir := filepath.Join(module.Dir, sourceDir)
	if err := main.files.Write(dir); err != nil {
		return err
	}
	// Inlining is off as in a fast build, so that stacks have the same lines.
	flags := []string{"-gcflags=-l", "-ldflags=-s -w", "-o", p.Path}
	cmd := p.kit.Command(module, p.kit.Race, slices.Concat([]string{"build"}, p.kit.goFlags(), flags, main.names)...)
	cmd.Dir = dir
	err := p.run(ctx, cmd)
	if fault, ok := errors.AsType[*submission.Fault](err); ok {
		return inDoubt(fault) // nothing has checked the go command's cache
	}
	return err
}

// buildPlain builds an answer.
func (p *Program) buildPlain(ctx context.Context, imports []string) error {
	needed := append([]string{childPackage, bubblePackage}, imports...)
	return p.kit.inModule(ctx, needed, func(module *toolchain.Module) error {
		return p.withEitherAdapter(func(main unit) error { return p.goBuild(ctx, module, main) })
	})
}
