package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Jails returns the jails to try, the strongest first.
func Jails(string) []Jail {
	return []Jail{{Layers: []Layer{JobObject, LowIntegrity}}, {Layers: []Layer{JobObject}}, {}}
}

// System describes what the jails depend on.
func System() string { return fmt.Sprint(windows.RtlGetNtVersionNumbers()) }

func (j Jail) start(cmd *exec.Cmd) (*Process, error) {
	cmd.SysProcAttr.CreationFlags |= windows.DETACHED_PROCESS // it has no business with the console
	if j.Has(LowIntegrity) {
		token, err := lowToken()
		if err != nil {
			return nil, fmt.Errorf("making a low-integrity token: %w", err)
		}
		defer token.Close()
		cmd.SysProcAttr.Token = syscall.Token(token)
	}
	if !j.Has(JobObject) {
		return launch(cmd)
	}

	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("making a job object: %w", err)
	}
	process, err := launch(cmd)
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	err = assign(job, cmd)
	go func() {
		<-process.Exited
		_ = windows.CloseHandle(job)
	}()
	if err != nil {
		process.Stop()
		return nil, fmt.Errorf("joining a job object: %w", err)
	}
	return process, nil
}

// newJob returns a job with room for one process, which ends if the grader does.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.ActiveProcessLimit = 1
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS |
		windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION

	// The call takes the address as a number, so the limits must not be on a stack, which can move.
	var pinner runtime.Pinner
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

func assign(job windows.Handle, cmd *exec.Cmd) error {
	var assignErr error
	err := cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return errors.Join(err, assignErr)
}

var createRestrictedToken = windows.NewLazySystemDLL("advapi32.dll").NewProc("CreateRestrictedToken")

// lowToken returns the user's token without its privileges, and at low
// integrity. A process with it cannot write to the user's files or processes.
func lowToken() (windows.Token, error) {
	const access = windows.TOKEN_DUPLICATE | windows.TOKEN_QUERY |
		windows.TOKEN_ASSIGN_PRIMARY | windows.TOKEN_ADJUST_DEFAULT
	var own windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), access, &own); err != nil {
		return 0, err
	}
	defer own.Close()
	low, err := windows.CreateWellKnownSid(windows.WinLowLabelSid)
	if err != nil {
		return 0, err
	}

	const disableMaxPrivilege = 1
	var token windows.Token
	made, _, err := createRestrictedToken.Call(uintptr(own), disableMaxPrivilege,
		0, 0, 0, 0, 0, 0, uintptr(unsafe.Pointer(&token)))
	if made == 0 {
		return 0, err
	}
	var label windows.Tokenmandatorylabel
	label.Label = windows.SIDAndAttributes{Sid: low, Attributes: windows.SE_GROUP_INTEGRITY}
	err = windows.SetTokenInformation(token, windows.TokenIntegrityLevel, (*byte)(unsafe.Pointer(&label)), label.Size())
	if err != nil {
		_ = token.Close()
		return 0, err
	}
	return token, nil
}
