package play

import (
	"context"
	"errors"
	"os"
	"time"

	"example.com/retrykata/internal/machine/sandbox"
)

// Time limits are on CPU used, so that a busy machine cannot trip them. A right
// answer needs about 0.3s in all, and well under 1ms from one call to the next.
const (
	firstSpin    = time.Second            // with no call and no scenario finished
	laterSpin    = 150 * time.Millisecond // the same, once the submission has passed a limit
	cpuBudget    = 7 * time.Second        // for the build and every process together
	replayBudget = time.Second            // for one batch of replays
	stallCharge  = 80 * time.Millisecond  // what it takes to be sure of a stall

	maxOutput   = 64 << 20                     // bytes, from one process
	memoryAlarm = sandbox.MemoryLimit - 64<<20 // leaves room to ask where it is
	maxSilence  = 5 * time.Minute              // the child cannot be running at all
)

const (
	outOfMemory = "it kept taking more memory, for data or for goroutines"
	overBudget  = "it used up the time for all scenarios"
	flooded     = "it printed without end"
	spun        = "it kept running without calling fn or returning: a loop that never ends, or one that polls the clock"
)

func (p *Player) outOfTime() bool { return time.Duration(p.cpuUsed.Load()) > cpuBudget }

// supervise waits for the child to end, or stops it and says which limit it passed.
func (p *Player) supervise(ctx context.Context, c *child) (limit string, err error) {
	var charged time.Duration
	measure := func() sandbox.Usage {
		usage := c.Usage()
		p.cpuUsed.Add(int64(usage.CPU - charged))
		charged = usage.CPU
		return usage
	}
	defer measure()
	defer c.Stop()

	// What had been used and written when the child last got somewhere.
	var progress struct {
		cpu, silence   time.Duration
		traces, output int64
	}
	poll := time.NewTicker(sandbox.Poll)
	defer poll.Stop()
	for limit == "" {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-c.Exited:
			return "", nil
		case <-poll.C:
		}
		usage, traces, output := measure(), size(c.traces), size(c.output)
		if progress.silence += sandbox.Poll; traces != progress.traces {
			progress.cpu, progress.silence, progress.traces, progress.output = usage.CPU, 0, traces, output
		}
		switch stuckFor := usage.CPU - progress.cpu; {
		case usage.Memory > memoryAlarm:
			limit = outOfMemory
		case output+traces > maxOutput:
			limit = flooded
		case stuckFor > firstSpin || stuckFor > laterSpin && p.unruly.Load():
			if limit = spun; output-progress.output > 16<<10 {
				limit = flooded
			} else if usage.Memory > memoryAlarm/4 {
				limit = outOfMemory
			}
		case p.outOfTime():
			limit = overBudget
		case progress.silence > maxSilence:
			return "", errors.New("the submission's process got no time to run")
		}
	}
	p.unruly.Store(true)
	c.askForStacks()
	return limit, nil
}

func size(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// askForStacks gives the child a moment to write where it is. The verdict does not depend on the answer.
func (c *child) askForStacks() {
	_ = c.hangUp.Close()
	for range 40 {
		if c.Usage().Memory > sandbox.MemoryLimit || size(c.output) > 2*maxOutput {
			return
		}
		select {
		case <-c.Exited:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
