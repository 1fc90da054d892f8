package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"example.com/retrykata/cmd/grade/internal/instrument"
)

// A replay needs a program with recording calls in it. A second link would add
// half to a verdict's time, so the fast build links only that one, and has it
// judged with recording off. The untouched source is compiled all the same: it
// alone decides whether the answer builds, and is linked if the other cannot be.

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

// compileBoth compiles the source, and its twin on another core. The twin is nil if that did not work.
func (p *Program) compileBoth(ctx context.Context) (*Program, error) {
	twin, twinErr := p.twin()
	twinCtx, stop := context.WithCancel(ctx)
	defer stop()
	var beside sync.WaitGroup
	if twinErr == nil {
		beside.Go(func() { twinErr = twin.withEitherAdapter(twinCtx, twin.compile) })
	}
	err := p.withEitherAdapter(ctx, p.compile)
	if err != nil {
		stop()
	}
	beside.Wait()
	if twinErr != nil {
		return nil, err
	}
	return twin, err
}

// linkEither links the twin if it can, and else the untouched source.
func (p *Program) linkEither(ctx context.Context, twin *Program) error {
	if twin != nil {
		twin.CPU = p.CPU
		if twin.link(ctx) == nil {
			p.CPU = twin.CPU
			p.recorded = twin
			return nil
		}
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
