package play

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/retrykata/cmd/grade/internal/sandbox"
	"example.com/retrykata/grader/scenario"
)

// Time limits are on CPU used, so that a busy machine cannot trip them. A right
// answer needs about 0.2s in all, and well under 1ms from one call to the next.
const (
	firstSpin   = time.Second            // with no call and no scenario finished
	laterSpin   = 150 * time.Millisecond // the same, once the submission is known to spin
	cpuBudget   = 7 * time.Second        // for the build and every process together
	stallCharge = 80 * time.Millisecond  // what it takes to be sure of a stall

	maxOutput   = 64 << 20                    // bytes in one scenario
	memoryAlarm = sandbox.MemoryLimit * 3 / 4 // leaves room to ask where it is
	maxSilence  = 5 * time.Minute             // the child cannot be running at all
)

// ExitedDetail starts the Detail of a trace whose process ended itself.
const ExitedDetail = "it ended the whole process"

func (p *Player) outOfTime() bool { return time.Duration(p.cpuUsed.Load()) > cpuBudget }

// supervise collects traces and then stops the child. If there are fewer than
// wanted, it returns the trace of the scenario that was cut short.
func (p *Player) supervise(ctx context.Context, c *child, wanted int) (*scenario.Trace, error) {
	var charged, atProgress time.Duration
	measure := func() sandbox.Usage {
		usage := c.Usage()
		p.cpuUsed.Add(int64(usage.CPU - charged))
		charged = usage.CPU
		return usage
	}
	defer measure()
	defer c.Stop()

	poll := time.NewTicker(sandbox.Poll)
	defer poll.Stop()
	progressed, silence := false, time.Duration(0)
	for len(c.traces) < wanted {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case frame, open := <-c.frames:
			if !open {
				return c.postMortem(ctx)
			}
			progressed = true
			if cut := c.receive(frame); cut != nil {
				p.cpuUsed.Add(int64(stallCharge))
				return cut, nil
			}
		case <-poll.C:
			usage := measure()
			if silence += sandbox.Poll; progressed || len(c.frames) > 0 {
				progressed, atProgress, silence = false, usage.CPU, 0
			}
			if cut := p.overLimit(c, usage.Memory, usage.CPU-atProgress); cut != nil {
				cut.Stack = c.askForStacks()
				return cut, nil
			}
			if silence > maxSilence {
				return nil, errors.New("the submission's process got no time to run")
			}
		}
	}
	return nil, nil
}

func killed(format string, args ...any) *scenario.Trace {
	return &scenario.Trace{Abort: scenario.Killed, Detail: fmt.Sprintf(format, args...)}
}

// receive takes in a frame, and returns a trace if the child cannot go on.
func (c *child) receive(frame []byte) *scenario.Trace {
	if len(frame) == 0 {
		c.started = true
		return nil
	}
	trace, err := scenario.DecodeTrace(frame)
	switch {
	case err != nil || trace.Abort == scenario.NotAborted && len(trace.Records) == 0:
		return killed("it garbled the grader's records")
	case trace.Abort == scenario.Stalled:
		return &trace
	}
	c.traces = append(c.traces, trace)
	return nil
}

func (p *Player) overLimit(c *child, memory uint64, sinceProgress time.Duration) *scenario.Trace {
	switch {
	case memory > memoryAlarm:
		return outOfMemory()
	case c.output.size.Load() > maxOutput:
		return killed("it printed without end")
	case sinceProgress > firstSpin || sinceProgress > laterSpin && p.hasSpun.Load():
		p.hasSpun.Store(true)
		if c.output.size.Load() > 256<<10 {
			return killed("it printed without end")
		}
		return killed("it kept running without calling fn or returning: a loop that never ends, or one that polls the clock")
	case p.outOfTime():
		return killed("it was still running after %s of CPU in all", cpuBudget)
	}
	return nil
}

func outOfMemory() *scenario.Trace {
	return killed("it used over %d MB, on data or on goroutines", memoryAlarm>>20)
}

// askForStacks gives the child a moment to say where it is. The verdict does not depend on the answer.
func (c *child) askForStacks() string {
	_ = c.hangUp.Close()
	for deadline := time.Now().Add(300 * time.Millisecond); time.Now().Before(deadline) && c.Usage().Memory < sandbox.MemoryLimit; {
		select {
		case frame, open := <-c.frames:
			if trace, _ := scenario.DecodeTrace(frame); !open || trace.Abort == scenario.Killed {
				return trace.Stack
			}
		case <-time.After(sandbox.Poll / 3):
		}
	}
	return ""
}

// postMortem says why the child ended by itself.
func (c *child) postMortem(ctx context.Context) (*scenario.Trace, error) {
	select {
	case <-c.Exited:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(time.Second):
		c.Stop()
		if !c.cmd.ProcessState.Exited() {
			return killed("it garbled the grader's records"), nil
		}
	}
	state := c.cmd.ProcessState
	switch cause := c.output.causeOfCrash(); {
	case !c.output.greeted:
		return nil, fmt.Errorf("the probe could not start (%s): %.500s", state, c.output.printed(0))
	case cause != "" && state.ExitCode() == 2:
		trace := killed("%s", cause)
		trace.Stack = c.output.crash.String()
		return trace, nil
	case state.Exited():
		return killed("%s (exit code %d), as os.Exit and log.Fatal do", ExitedDetail, state.ExitCode()), nil
	case c.Usage().Memory > memoryAlarm/3:
		return outOfMemory(), nil // the machine ran out before the limit did
	}
	return nil, fmt.Errorf("something outside the grader stopped the submission (%s)", state)
}
