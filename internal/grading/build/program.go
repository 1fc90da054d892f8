package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/sandbox"
	"example.com/retrykata/internal/machine/toolchain"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// cpuLimit is for the compiler and the linker together, which need about 0.15s.
const cpuLimit = 5 * time.Second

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
	return p, p.buildFast(ctx, imports)
}

// withEitherAdapter compiles the sources, and again without Wrap if that does not fit. Only one rule needs it.
func (p *Program) withEitherAdapter(ctx context.Context, compile func(context.Context, files.Set) error) error {
	err := compile(ctx, p.sources(p.source.Declares("Wrap")))
	if errors.Is(err, errWrapSignature) {
		return compile(ctx, p.sources(false))
	}
	return err
}

// runLimited runs a tool on the submission. If it fails, the error is a *toolchain.Failure.
func (p *Program) runLimited(ctx context.Context, cmd *exec.Cmd) error {
	var printed bytes.Buffer
	cmd.Stdout = &printed
	cmd.Stderr = &printed
	process, err := sandbox.Start(cmd)
	if err != nil {
		return err
	}
	defer process.Stop()
	if err := p.await(ctx, process); err != nil {
		return err
	}
	p.CPU += process.Usage().CPU
	if cmd.ProcessState.Success() {
		return nil
	}
	output := strings.TrimSpace(printed.String())
	return &toolchain.Failure{Tool: filepath.Base(cmd.Path), State: cmd.ProcessState, Output: output}
}

// await waits until a tool ends or passes a limit.
func (p *Program) await(ctx context.Context, process *sandbox.Process) error {
	const tooMuch = "building it took over %s; look for very large or deeply nested types and constants"
	poll := time.NewTicker(3 * sandbox.Poll)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-process.Exited:
			return nil
		case <-poll.C:
		}
		usage := process.Usage()
		if p.kit.Plain {
			usage = process.ChildrenUsage() // the go command only waits for them
		}
		if p.CPU+usage.CPU > cpuLimit {
			return inDoubt(submission.Broken(tooMuch, fmt.Sprint(cpuLimit, " of CPU")))
		}
		if usage.Memory > sandbox.MemoryLimit {
			return inDoubt(submission.Broken(tooMuch, fmt.Sprint(sandbox.MemoryLimit>>20, " MB")))
		}
	}
}
