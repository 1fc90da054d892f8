package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Landlock binds a thread and whatever it starts. So the child is started from
// a thread that is confined and then thrown away, and is bound from its first
// instruction. go-landlock confines whole processes, which would be the grader.

var landlockVersion = sync.OnceValue(func() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
})

// everything is all that this kernel's Landlock can deny.
func everything() (all unix.LandlockRulesetAttr) {
	for version, added := range map[int]unix.LandlockRulesetAttr{
		1:  {Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER - 1},
		2:  {Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER},
		3:  {Handled_access_fs: unix.LANDLOCK_ACCESS_FS_TRUNCATE},
		4:  {Handled_access_net: unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP},
		5:  {Handled_access_fs: unix.LANDLOCK_ACCESS_FS_IOCTL_DEV},
		6:  {Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL},
		9:  {Handled_access_fs: unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX},
		10: {Handled_access_net: unix.LANDLOCK_ACCESS_NET_BIND_UDP | unix.LANDLOCK_ACCESS_NET_CONNECT_SEND_UDP},
	} {
		if version <= landlockVersion() {
			all.Handled_access_fs |= added.Handled_access_fs
			all.Handled_access_net |= added.Handled_access_net
			all.Scoped |= added.Scoped
		}
	}
	return all
}

// Landlock reports what the jail's Landlock has rules for.
func (j Jail) Landlock() LandlockRules {
	if !j.Has(Landlock) {
		return LandlockRules{}
	}
	all := everything()
	return LandlockRules{
		Files: all.Handled_access_fs != 0,
		TCP:   all.Handled_access_net&unix.LANDLOCK_ACCESS_NET_CONNECT_TCP != 0,
		UDP:   all.Handled_access_net&unix.LANDLOCK_ACCESS_NET_CONNECT_SEND_UDP != 0,
	}
}

func launchInLandlock(cmd *exec.Cmd, readable []string) (*Process, error) {
	err := onSpareThread(func() error {
		if err := confineThread(readable); err != nil {
			return fmt.Errorf("setting up Landlock: %w", err)
		}
		return cmd.Start()
	})
	if err != nil {
		return nil, err
	}
	return follow(cmd), nil
}

// onSpareThread runs f on a thread that ends afterwards.
func onSpareThread(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() { // the main thread never ends, so hold it and take another
			defer runtime.UnlockOSThread()
			done <- onSpareThread(f)
			return
		}
		done <- f()
	}()
	return <-done
}

func confineThread(readable []string) error {
	all := everything()
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&all)), unsafe.Sizeof(all), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for _, path := range readable {
		err := allowReading(ruleset, path)
		if err != nil && !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func allowReading(ruleset uintptr, path string) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{
		Allowed_access: unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE,
		Parent_fd:      int32(fd),
	}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE,
		ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
