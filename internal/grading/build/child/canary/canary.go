// Package canary tries what a hostile submission would, on things that the
// grader has laid out for it. It is linked in as an import of the reference, so
// it is confined exactly as a submission is. Only its source is used by the command.
//
// Given a file to read, a file to write and a port on the loopback address, it
// prints how each attempt went. Given no arguments it does nothing. It avoids
// the packages net and os/exec, which would add seconds to the first run.
package canary

import (
	"os"
	"strconv"
	"syscall"

	_ "example.com/retrykata/internal/grading/build/child" // whose init must come first
)

func init() {
	if len(os.Args) != 4 {
		return
	}
	_, err := os.ReadFile(os.Args[1])
	report("read", err)
	report("write", os.WriteFile(os.Args[2], []byte("canary"), 0o600))
	report("start", startSelf())
	report("connect", connect(os.Args[3]))
}

func report(attempt string, err error) {
	outcome := "worked"
	if err != nil {
		outcome = "failed: " + err.Error()
	}
	_, _ = os.Stderr.WriteString(attempt + " " + outcome + "\n")
}

// startSelf starts the one program that is sure to be there. With no input, that ends at once.
func startSelf() error {
	copied, err := os.StartProcess(os.Args[0], os.Args[:1], &os.ProcAttr{Files: make([]*os.File, 3)})
	if err != nil {
		return err
	}
	_, _ = copied.Wait()
	return nil
}

func connect(port string) error {
	number, err := strconv.Atoi(port)
	if err != nil {
		return err
	}
	prepareSockets()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	return syscall.Connect(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: number})
}
