package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"example.com/retrykata/internal/rounds/write/instrument"
)

// A replay needs a program with recording calls in it. A second link would add
// half to a verdict's time, so the fast build links only that one, and has it
// judged with recording off. If it cannot be built, the source is built as it is.

// twin returns a program for the same source with recording calls, in a folder of its own.
func (p *Program) twin() (*Program, error) {
	plan := instrument.New(p.source.Files)
	if plan == nil {
		return nil, errors.New("the source cannot be recorded")
	}
	twin := *p
	twin.dir = filepath.Join(p.dir, "recorded")
	twin.plan = plan
	twin.CPU = 0
	return &twin, os.MkdirAll(twin.dir, 0o700)
}

// buildFast builds the twin or, failing that, the source as it is.
func (p *Program) buildFast(ctx context.Context) error {
	p.recorded = nil
	twin, err := p.twin()
	if err == nil {
		err = twin.compileAndLink(ctx)
	}
	if err != nil {
		return p.compileAndLink(ctx)
	}
	p.CPU = twin.CPU
	p.recorded = twin
	return nil
}

func (p *Program) compileAndLink(ctx context.Context) error {
	p.CPU = 0
	if err := p.withEitherAdapter(func(main unit) error { return p.compile(ctx, main) }); err != nil {
		return err
	}
	return p.link(ctx)
}

// Recorded returns the path of a program that can record. A plain build makes it only now.
func (p *Program) Recorded(ctx context.Context) (string, error) {
	if p.recorded != nil {
		return p.recorded.Path, nil
	}
	if !p.kit.Plain {
		return "", errors.New("the source does not build with recording calls in it")
	}
	twin, err := p.twin()
	if err != nil {
		return "", err
	}
	twin.Path = filepath.Join(p.dir, "recorded-"+filepath.Base(p.Path))
	if err := twin.buildPlain(ctx, nil); err != nil {
		return "", err
	}
	p.recorded = twin
	return twin.Path, nil
}

// Sites returns what the events of a recording refer to, or nil if there can be none.
func (p *Program) Sites() []instrument.Site {
	if p.recorded == nil {
		return nil
	}
	return p.recorded.plan.Sites
}
