package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/machine/sandbox"
)

// A child is one process of the submission's. It writes to files, which are
// read when it is over: waking for each write to a pipe costs a tenth of a verdict.
type child struct {
	*sandbox.Process
	cmd            *exec.Cmd
	hangUp         io.Closer // closing it asks for the stacks
	traces, output *os.File
	roomy          bool
}

// DoubleMemory doubles the limits on memory. Call it before anything is played.
func (p *Player) DoubleMemory() { p.roomy = true }

// Usage is what counts against the limits.
func (c *child) Usage() sandbox.Usage {
	usage := c.Process.Usage()
	if c.roomy {
		usage.Memory /= 2
	}
	return usage
}

// environment is all that a child is given.
var environment = []string{
	"GOMAXPROCS=1",
	"GOGC=50",                  // under the race detector, fresh memory costs more than collecting
	"GORACE=atexit_sleep_ms=0", // or each os.Exit(0) costs a second, where the child can read this
}

// launch starts the process in the jail, with files for what it writes, and returns its standard input.
func (c *child) launch(cmd *exec.Cmd, jail sandbox.Jail) (input io.WriteCloser, err error) {
	dir := filepath.Dir(cmd.Path)
	c.traces, err = os.CreateTemp(dir, "traces")
	if err != nil {
		return nil, err
	}
	c.output, err = os.CreateTemp(dir, "output")
	if err != nil {
		return nil, err
	}
	cmd.Dir = dir
	cmd.Env = environment
	cmd.Stdout = c.traces
	cmd.Stderr = c.output
	input, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	c.Process, err = jail.Start(cmd)
	if err != nil {
		return nil, err
	}
	c.cmd = cmd
	return input, nil
}

func (c *child) start(cmd *exec.Cmd, jail sandbox.Jail, scenarios []scenario.Scenario) error {
	input, err := c.launch(cmd, jail)
	if err != nil {
		return err
	}
	c.hangUp = input
	go func() {
		var frames []byte
		for _, data := range append(c.Filters, nil, scenario.Encode(scenarios...)) {
			frames = scenario.AppendFrame(frames, data)
		}
		_, _ = input.Write(frames) // if it fails, the child has died
	}()
	return nil
}

func (c *child) removeFiles() {
	for _, file := range []*os.File{c.traces, c.output} {
		if file != nil {
			_ = errors.Join(file.Close(), os.Remove(file.Name())) // the whole folder goes later anyway
		}
	}
}

// A life is all that is known of a child once it is over.
type life struct {
	log
	ending *ending // nil if it played every scenario
	output string  // the start of all that it printed
}

// live runs one child to its end.
func (p *Player) live(ctx context.Context, scenarios []scenario.Scenario, args ...string) (life, error) {
	c := &child{roomy: p.roomy}
	defer c.removeFiles()
	if err := c.start(exec.Command(p.program, args...), p.jail, scenarios); err != nil {
		return life{}, fmt.Errorf("starting the submission: %w", err)
	}
	limit, err := p.supervise(ctx, c)
	if err != nil {
		return life{}, err
	}
	most := max(len(scenarios), 1) // with none, there are still its signs of life
	l := life{log: c.readLog(most), output: excerpt(c.output, 0, keptOutput, keptOutput)}
	if l.signs == 0 || len(l.traces) < len(scenarios) {
		l.ending = postMortem(c.remains(l.log, limit))
	}
	return l, nil
}

// liveToBeSure runs a child, and another if the first left no evidence of what
// ended it. What a submission does, it does again. A kill from outside, or a
// moment's lack of memory or threads, seldom strikes twice.
func (p *Player) liveToBeSure(ctx context.Context, scenarios []scenario.Scenario, args ...string) (life, error) {
	first, err := p.live(ctx, scenarios, args...)
	if err != nil || first.ending == nil || first.ending.blame != ifRepeated {
		return first, err
	}
	second, err := p.live(ctx, scenarios, args...)
	if err != nil || second.ending == nil {
		return second, err
	}
	return second, second.ending.fault
}

// InDoubt reports whether a trace blames the submission for something that a
// sick or slow machine would also have done to a right answer.
func (p *Player) InDoubt() bool { return p.doubted.Load() }

// SawExit reports whether a trace says that the submission called os.Exit, with
// only an exit code to show for it. On Windows, a kill from outside leaves the same.
func (p *Player) SawExit() bool { return p.sawExit.Load() }

// Output runs the program with arguments and no scenarios, and returns what it printed.
func (p *Player) Output(ctx context.Context, args ...string) (string, error) {
	l, err := p.liveToBeSure(ctx, nil, args...)
	return l.output, err
}

// playInChild returns the traces of the first scenarios, and at least one.
func (p *Player) playInChild(ctx context.Context, scenarios []scenario.Scenario) ([]scenario.Trace, error) {
	if p.outOfTime() {
		p.doubted.Store(true)
		return slices.Repeat([]scenario.Trace{{Abort: scenario.OutOfTime}}, len(scenarios)), nil
	}
	if failure := p.initFailure.Load(); failure != nil {
		return slices.Repeat([]scenario.Trace{*failure}, len(scenarios)), nil
	}
	l, err := p.liveToBeSure(ctx, scenarios)
	if err != nil {
		return nil, err
	}
	if l.ending == nil {
		return l.traces, nil
	}

	p.crashed.Store(true)
	if l.ending.blame != certain {
		p.doubted.Store(true)
	}
	if l.ending.bareExit {
		p.sawExit.Store(true)
	}
	last := l.ending.trace
	if last.Abort == scenario.Stalled {
		p.cpuUsed.Add(int64(stallCharge))
	}
	if last.Detail == overBudget && l.pastInit() {
		last = scenario.Trace{Abort: scenario.OutOfTime} // which scenario was running says nothing of the cause
	}
	if !l.pastInit() {
		if last.Abort == scenario.Stalled {
			last.Abort = scenario.Killed
			last.Detail = "it is blocked"
		}
		last.Detail = "during init, " + last.Detail
		p.initFailure.Store(&last)
		return slices.Repeat([]scenario.Trace{last}, len(scenarios)), nil
	}
	if slices.ContainsFunc(l.traces, func(t scenario.Trace) bool { return t.Untidy }) {
		return l.traces, nil // leftovers may be to blame, so this scenario gets a fresh process
	}
	return append(l.traces, last), nil
}
