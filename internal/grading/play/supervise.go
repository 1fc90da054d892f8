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

// readEvery is how often a session's traces are read. Its limits are looked at less often.
const readEvery = 2 * time.Millisecond

// supervise waits until a batch is played or the child ends, or else says which limit the child passed.
func (p *Player) supervise(ctx context.Context, s *session) (limit string, err error) {
	last := s.progress()
	read := time.NewTicker(readEvery)
	defer read.Stop()
	poll := time.NewTicker(sandbox.Poll)
	defer poll.Stop()
	for limit == "" && !s.done() && !s.garbled {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-s.Exited:
			p.charge(s, s.Usage().CPU)
			return "", nil
		case <-read.C:
			s.readOn()
			continue
		case <-poll.C:
		}
		now := s.progress()
		p.charge(s, now.CPU)
		last.silence += sandbox.Poll
		if now.traces != last.traces {
			last = now
		}
		if last.silence > maxSilence {
			return "", errors.New("the submission's process got no time to run")
		}
		limit = p.limitPassed(last, now)
	}
	if limit == "" {
		p.charge(s, s.Usage().CPU)
		return "", nil
	}

	// What it costs to notice a flood and clear it up depends on the machine, and must not decide a mark.
	if limit != overBudget {
		p.charge(s, min(s.charged, last.CPU+p.spinAllowed()))
	}
	p.unruly.Store(true)
	s.askForStacks()
	return limit, nil
}

// charge sets how much of the budget a session has used in all.
func (p *Player) charge(s *session, cpu time.Duration) {
	p.cpuUsed.Add(int64(cpu - s.charged))
	s.charged = cpu
}

// progress is what a child had used and written at one time.
type progress struct {
	sandbox.Usage
	traces, output int64
	silence        time.Duration // since then
}

func (s *session) progress() progress {
	return progress{Usage: s.Usage(), traces: size(s.traces), output: size(s.output)}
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
func (s *session) askForStacks() {
	_ = s.input.Close()
	for range 40 {
		if s.Usage().Memory > sandbox.MemoryLimit || size(s.output) > 2*maxOutput {
			return
		}
		select {
		case <-s.Exited:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
