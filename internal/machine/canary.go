package machine

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/machine/sandbox"
)

// Denied says what the canary could do when it was free, and could not do in the jail.
type Denied struct{ Reads, Writes, Processes, Network bool }

// A canary is a program that imports build.CanaryPackage, and the things laid out for it to try.
type canary struct {
	program  string
	toRead   string
	toWrite  string
	listener *net.TCPListener // nil if the machine has no loopback address
	free     string           // what it reported with no jail
}

// newCanary tries the canary with no jail. Otherwise a full disk would look like confinement.
func newCanary(ctx context.Context, program string) (*canary, error) {
	dir := filepath.Dir(program)
	c := &canary{program: program, toRead: filepath.Join(dir, "to-read"), toWrite: filepath.Join(dir, "to-write")}
	if err := os.WriteFile(c.toRead, []byte("canary"), 0o600); err != nil {
		return nil, err
	}
	// Nobody need accept: the kernel completes a connection by itself.
	c.listener, _ = net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})

	var err error
	c.free, err = c.run(ctx, sandbox.Jail{})
	if err == nil && !strings.Contains(c.free, "read worked\nwrite worked\nstart worked\n") {
		err = fmt.Errorf("the canary failed with no jail: %s", c.free)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *canary) close() {
	if c.listener != nil {
		_ = c.listener.Close()
	}
}

func (c *canary) try(ctx context.Context, jail sandbox.Jail) (Denied, error) {
	jailed, err := c.run(ctx, jail)
	denied := func(attempt string) bool {
		return strings.Contains(c.free, attempt+" worked") && strings.Contains(jailed, attempt+" failed")
	}
	return Denied{
		Reads: denied("read"), Writes: denied("write"), Processes: denied("start"), Network: denied("connect"),
	}, err
}

// run returns the canary's report, which has a line for each attempt.
func (c *canary) run(ctx context.Context, jail sandbox.Jail) (string, error) {
	defer os.Remove(c.toWrite)
	port := "none"
	if c.listener != nil {
		port = strconv.Itoa(c.listener.Addr().(*net.TCPAddr).Port)
	}
	report, err := play.New(c.program, jail, 0).Output(ctx, c.toRead, c.toWrite, port)
	if err == nil && !strings.Contains(report, "\nconnect ") { // its last attempt
		err = fmt.Errorf("the canary did not finish: %s", report)
	}
	return report, err
}
