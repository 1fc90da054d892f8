package confine

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// noChdir is a filter that denies one harmless call.
func noChdir(t *testing.T) []byte {
	program, err := bpf.Assemble([]bpf.Instruction{
		bpf.LoadAbsolute{Off: 0, Size: 4}, // the call's number
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.SYS_CHDIR, SkipFalse: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW},
	})
	require.NoError(t, err)
	filter, err := binary.Append(nil, binary.NativeEndian, program)
	require.NoError(t, err)
	return filter
}

// The filter binds this test's process for good, and no other test is in it.
func TestAFilterBindsThreadsThatAreThereAlready(t *testing.T) {
	runtime.LockOSThread()
	results := make(chan error)
	again := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		results <- os.Chdir(".")
		<-again
		results <- os.Chdir(".")
	}()
	if errors.Is(<-results, syscall.EPERM) {
		t.Skip("an earlier run of this test has bound the process")
	}

	err := Install(noChdir(t))
	if errors.Is(err, syscall.ENOSYS) {
		t.Skip("this kernel has no seccomp")
	}
	require.NoError(t, err)
	close(again)
	assert.ErrorIs(t, <-results, syscall.EPERM)
	assert.ErrorIs(t, os.Chdir("."), syscall.EPERM)
}
