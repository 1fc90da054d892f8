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

// A child is one process of the submission's.
type child struct {
	*sandbox.Process
	cmd     *exec.Cmd
	hangUp  io.Closer     // closing it asks for the stacks
	frames  <-chan []byte // closed when there are no more
	output  *output
	started bool // the submission's init has run
	traces  []scenario.Trace
}

func startChild(ctx context.Context, program string, scenarios []scenario.Scenario) (*child, error) {
	c := &child{cmd: exec.Command(program), output: &output{}}
	c.cmd.Dir, c.cmd.Stderr = filepath.Dir(program), c.output
	c.cmd.Env = []string{"GOMAXPROCS=1", "GOGC=50"}
	input, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Not StdoutPipe, which is closed at exit with frames still unread.
	traces, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writeEnd.Close()
	c.cmd.Stdout = writeEnd
	if c.Process, err = sandbox.StartConfined(c.cmd); err != nil {
		return nil, errors.Join(err, traces.Close())
	}

	frames := make(chan []byte, 64)
	c.hangUp, c.frames = input, frames
	go func() { _ = scenario.WriteFrame(bufio.NewWriter(input), scenario.Encode(scenarios...)) }() // if it fails, the child has died
	go func() {
		defer traces.Close()
		defer close(frames)
		for reader := bufio.NewReaderSize(traces, 64<<10); ; {
			frame, err := scenario.ReadFrame(reader)
			if err != nil {
				return
			}
			select {
			case frames <- frame:
			case <-ctx.Done():
				return
			}
		}
	}()
	return c, nil
}

// playInChild returns the traces of the first scenarios, and at least one.
func (p *Player) playInChild(ctx context.Context, scenarios []scenario.Scenario) ([]scenario.Trace, error) {
	if p.outOfTime() {
		return slices.Repeat([]scenario.Trace{{Abort: scenario.OutOfTime}}, len(scenarios)), nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, err := startChild(ctx, p.program, scenarios)
	if err != nil {
		return nil, fmt.Errorf("starting the submission: %w", err)
	}
	last, err := p.supervise(ctx, c, len(scenarios))
	if err != nil {
		return nil, err
	}

	for i := range c.traces {
		c.traces[i].Output, c.traces[i].Race = c.output.printed(i), c.output.race.String()
	}
	if last == nil {
		return c.traces, nil
	}
	last.Output = c.output.printed(len(c.traces))
	if !c.started {
		if last.Abort == scenario.Stalled {
			last.Abort, last.Detail = scenario.Killed, "it is blocked"
		}
		last.Detail = "during init, " + last.Detail
		return slices.Repeat([]scenario.Trace{*last}, len(scenarios)), nil
	}
	if slices.ContainsFunc(c.traces, func(t scenario.Trace) bool { return t.Untidy }) {
		return c.traces, nil // leftovers may be to blame, so this scenario gets a fresh process
	}
	return append(c.traces, *last), nil
}
