package sandbox

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A filter that was in place before exec would have to allow exec, and the
// opening of libraries. So the parent writes the filters and the child installs
// them, once it is loaded. The child then needs no library of ours linked in.

var hasSeccomp = sync.OnceValue(func() bool {
	_, err := arch.GetInfo("")
	return err == nil && seccomp.Supported()
})

// harmless is all that a running Go program needs, with libc and the race
// detector: memory, threads, signals, time, and the files that it already has
// open. No call here takes a path or makes a socket. Some exist only on 32 bits.
var harmless = strings.Fields(`
	brk madvise membarrier mincore mmap mmap2 mprotect mremap munmap
	clone clone3 exit exit_group futex futex_time64 rseq sched_getaffinity sched_yield set_robust_list set_thread_area
	restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack sigreturn
	clock_gettime clock_gettime64 clock_nanosleep gettimeofday nanosleep time
	setitimer timer_create timer_delete timer_settime timer_settime64
	epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd2
	close fstat fstat64 fsync ftruncate ftruncate64 lseek _llseek read write writev
	getpid getppid getrandom gettid uname`)

// seccompFilters returns the filters for a process, as the kernel takes them.
//
// There are two because each has a condition, and a condition must come last:
// after one fails, the library compares later calls' numbers with the argument.
func seccompFilters(pid int) ([][]byte, error) {
	calls, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	newProcess := whenFirstArgument("clone", seccomp.BitsNotSet, unix.CLONE_THREAD)
	onlyThreads := seccomp.Policy{
		DefaultAction: seccomp.ActionAllow,
		Syscalls: []seccomp.SyscallGroup{
			// A filter cannot read the flags of clone3. Told that there is no such call, libc uses clone.
			{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
			{Action: seccomp.ActionErrno, NamesWithCondtions: newProcess},
		},
	}
	allowed := slices.DeleteFunc(slices.Clone(harmless), func(name string) bool {
		_, exists := calls.SyscallNames[name]
		return !exists
	})
	onlyHarmless := seccomp.Policy{
		DefaultAction: seccomp.ActionErrno,
		Syscalls: []seccomp.SyscallGroup{
			{Action: seccomp.ActionAllow, Names: allowed},
			// The Go runtime preempts its own threads with a signal.
			{Action: seccomp.ActionAllow, NamesWithCondtions: whenFirstArgument("tgkill", seccomp.Equal, uint64(pid))},
		},
	}

	var filters [][]byte
	for _, policy := range []seccomp.Policy{onlyThreads, onlyHarmless} { // the last forbids adding more
		filter, err := assemble(policy)
		if err != nil {
			return nil, err
		}
		filters = append(filters, filter)
	}
	return filters, nil
}

func whenFirstArgument(call string, is seccomp.Operation, value uint64) []seccomp.NameWithConditions {
	condition := seccomp.Condition{Argument: 0, Operation: is, Value: value}
	return []seccomp.NameWithConditions{{Name: call, Conditions: seccomp.ArgumentConditions{condition}}}
}

func assemble(policy seccomp.Policy) ([]byte, error) {
	instructions, err := policy.Assemble()
	if err != nil {
		return nil, err
	}
	raw, err := bpf.Assemble(instructions)
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}
