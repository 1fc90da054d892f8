//go:build !linux && !windows

package clocks

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail on these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
