package play

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/internal/machine/sandbox"
)

func TestLimitPassed(t *testing.T) {
	used := func(cpu time.Duration, memory uint64, output int64) progress {
		return progress{Usage: sandbox.Usage{CPU: cpu, Memory: memory}, output: output}
	}
	const long, short = firstSpin + 1, laterSpin + 1
	for name, test := range map[string]struct {
		now    progress
		unruly bool
		spent  time.Duration
		want   string
	}{
		"a short spin":              {now: used(short, 0, 0)},
		"the same after a limit":    {now: used(short, 0, 0), unruly: true, want: spun},
		"a long spin":               {now: used(long, 0, 0), want: spun},
		"a spin that prints":        {now: used(long, 0, 1<<20), want: flooded},
		"a spin that hoards":        {now: used(long, memoryAlarm/2, 0), want: outOfMemory},
		"much memory, and progress": {now: used(0, memoryAlarm/2, 0)},
		"too much memory":           {now: used(0, memoryAlarm+1, 0), want: outOfMemory},
		"too much output":           {now: used(0, 0, maxOutput+1), want: flooded},
		"the budget is spent":       {spent: cpuBudget + 1, want: overBudget},
	} {
		p := New("", sandbox.Jail{}, test.spent)
		p.unruly.Store(test.unruly)
		assert.Equal(t, test.want, p.limitPassed(progress{}, test.now), name)
	}
}
