package confine

import (
	"runtime"
	"syscall"
	"unsafe"
)

// Install puts every thread of the process under a seccomp filter, for good.
func Install(filter []byte) error {
	const (
		setNoNewPrivs = 38
		setModeFilter = 1
		allThreads    = 1
	)
	// Package syscall was frozen before this call had a number.
	seccomp := map[string]uintptr{"386": 354, "amd64": 317, "arm": 383, "arm64": 277}[runtime.GOARCH]

	// Both calls are made on one thread, as all of init is.
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PRCTL, setNoNewPrivs, 1, 0, 0, 0, 0)
	if errno != 0 {
		return errno
	}
	program := syscall.SockFprog{
		Len:    uint16(len(filter) / syscall.SizeofSockFilter),
		Filter: (*syscall.SockFilter)(unsafe.Pointer(&filter[0])),
	}
	leftOut, _, errno := syscall.RawSyscall(seccomp, setModeFilter, allThreads, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	if leftOut != 0 { // a thread's id
		return syscall.ESRCH
	}
	return nil
}
