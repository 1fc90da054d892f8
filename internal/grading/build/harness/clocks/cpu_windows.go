package clocks

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // neither call can fail on one's own process
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return length(kernel) + length(user)
}

func length(t syscall.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 + time.Duration(t.LowDateTime)) * 100 * time.Nanosecond
}
