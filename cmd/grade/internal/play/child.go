package play

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/retrykata/cmd/grade/internal/sandbox"
	"example.com/retrykata/grader/scenario"
)

// A child is one process of the submission's. It writes to files, which are
// read when it is over: waking for each write to a pipe costs a tenth of a verdict.
type child struct {
	*sandbox.Process
	cmd            *exec.Cmd
	hangUp         io.Closer // closing it asks for the stacks
	traces, output *os.File
}

func (c *child) start(program string, scenarios []scenario.Scenario) (err error) {
	dir := filepath.Dir(program)
	if c.traces, err = os.CreateTemp(dir, "traces"); err != nil {
		return err
	}
	if c.output, err = os.CreateTemp(dir, "output"); err != nil {
		return err
	}
	c.cmd = exec.Command(program)
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr = dir, c.traces, c.output
	c.cmd.Env = []string{"GOMAXPROCS=1", "GOGC=50"} // under the race detector, fresh memory costs more than collecting
	input, err := c.cmd.StdinPipe()
	if err != nil {
		return err
	}
	if c.Process, err = sandbox.StartConfined(c.cmd); err != nil {
		return err
	}
	c.hangUp = input
	go func() { _ = scenario.WriteFrame(bufio.NewWriter(input), scenario.Encode(scenarios...)) }() // if it fails, the child has died
	return nil
}

func (c *child) removeFiles() {
	for _, file := range []*os.File{c.traces, c.output} {
		if file != nil {
			_ = errors.Join(file.Close(), os.Remove(file.Name())) // the whole folder goes later anyway
		}
	}
}

// playInChild returns the traces of the first scenarios, and at least one.
func (p *Player) playInChild(ctx context.Context, scenarios []scenario.Scenario) ([]scenario.Trace, error) {
	if p.outOfTime() {
		return slices.Repeat([]scenario.Trace{{Abort: scenario.OutOfTime}}, len(scenarios)), nil
	}
	c := &child{}
	defer c.removeFiles()
	if err := c.start(p.program, scenarios); err != nil {
		return nil, fmt.Errorf("starting the submission: %w", err)
	}
	limit, err := p.supervise(ctx, c)
	if err != nil {
		return nil, err
	}
	log := c.readLog(len(scenarios))
	if len(log.traces) == len(scenarios) {
		return log.traces, nil
	}

	p.crashed.Store(true)
	last, err := c.postMortem(log, limit)
	if err != nil {
		return nil, err
	}
	if last.Abort == scenario.Stalled {
		p.cpuUsed.Add(int64(stallCharge))
	}
	if !log.pastInit() {
		if last.Abort == scenario.Stalled {
			last.Abort, last.Detail = scenario.Killed, "it is blocked"
		}
		last.Detail = "during init, " + last.Detail
		return slices.Repeat([]scenario.Trace{last}, len(scenarios)), nil
	}
	if slices.ContainsFunc(log.traces, func(t scenario.Trace) bool { return t.Untidy }) {
		return log.traces, nil // leftovers may be to blame, so this scenario gets a fresh process
	}
	return append(log.traces, last), nil
}
