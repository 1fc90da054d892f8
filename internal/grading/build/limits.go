package build

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/sandbox"
	"example.com/retrykata/internal/machine/toolchain"
)

// cpuLimit is for the compiler and the linker together, which need about 0.15s.
const cpuLimit = 5 * time.Second

// run runs a tool on the submission, within limits.
func (p *Program) run(ctx context.Context, cmd *exec.Cmd) error {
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
	return p.diagnose(&toolchain.Failure{Tool: filepath.Base(cmd.Path), State: cmd.ProcessState, Output: output})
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
