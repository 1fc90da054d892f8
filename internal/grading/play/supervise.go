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
	spun        = "it kept running without calling fn or returning: " +
		"a loop that never ends, or one that polls the clock"
)

func (p *Player) outOfTime() bool { return time.Duration(p.cpuUsed.Load()) > cpuBudget }

// supervise waits for the child to end, or stops it and says which limit it passed.
func (p *Player) supervise(ctx context.Context, c *child) (limit string, err error) {
	var charged time.Duration
	charge := func(cpu time.Duration) {
		p.cpuUsed.Add(int64(cpu - charged))
		charged = cpu
	}
	defer c.Stop()

	var last progress
	poll := time.NewTicker(sandbox.Poll)
	defer poll.Stop()
	for limit == "" {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-c.Exited:
			charge(c.Usage().CPU)
			return "", nil
		case <-poll.C:
		}
		now := progress{Usage: c.Usage(), traces: size(c.traces), output: size(c.output)}
		charge(now.CPU)
		last.silence += sandbox.Poll
		if now.traces != last.traces {
			last = now
		}
		if last.silence > maxSilence {
			return "", errors.New("the submission's process got no time to run")
		}
		limit = p.limitPassed(last, now)
	}

	// What it costs to notice a flood and clear it up depends on the machine, and must not decide a mark.
	if limit != overBudget {
		charge(min(charged, last.CPU+p.spinAllowed()))
	}
	p.unruly.Store(true)
	c.askForStacks()
	return limit, nil
}

// progress is what a child had used and written at one time.
type progress struct {
	sandbox.Usage
	traces, output int64
	silence        time.Duration // since then
}

// limitPassed compares a child with how it was when it last got somewhere. It returns "" if all is well.
func (p *Player) limitPassed(last, now progress) string {
	stuck := now.CPU-last.CPU > p.spinAllowed()
	switch {
	case now.Memory > memoryAlarm:
		return outOfMemory
	case now.output+now.traces > maxOutput, stuck && now.output-last.output > 16<<10:
		return flooded
	case stuck && now.Memory > memoryAlarm/4:
		return outOfMemory
	case stuck:
		return spun
	case p.outOfTime():
		return overBudget
	}
	return ""
}

func (p *Player) spinAllowed() time.Duration {
	if p.unruly.Load() {
		return laterSpin
	}
	return firstSpin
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
