//go:build !linux

package sandbox

import (
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// measure leaves a figure at zero if the process exits before it is read.
func measure(pid int) (usage Usage) {
	p := process.Process{Pid: int32(pid)}
	if times, err := p.Times(); err == nil {
		usage.CPU = time.Duration((times.User + times.System) * float64(time.Second))
	}
	if memory, err := p.MemoryInfo(); err == nil {
		usage.Memory = memory.RSS
	}
	return usage
}

func children(pid int) (pids []int) {
	parent := process.Process{Pid: int32(pid)}
	found, _ := parent.Children() // none, if it has exited
	for _, child := range found {
		pids = append(pids, int(child.Pid))
	}
	return pids
}
