package clocks

import (
	"syscall"
	"time"
	"unsafe"
)

// cpuTime reads a clock, since seccomp does not allow getrusage.
func cpuTime() time.Duration {
	const processCPUClock = 2
	var now syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, processCPUClock, uintptr(unsafe.Pointer(&now)), 0)
	return time.Duration(now.Nano())
}
