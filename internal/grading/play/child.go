package play

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/retrykata/internal/machine/sandbox"
)

// A child is one process of the submission's. It writes to files, which are
// polled: waking for each write to a pipe costs a tenth of a verdict.
type child struct {
	*sandbox.Process
	cmd            *exec.Cmd
	traces, output *os.File
	roomy          bool
}

// Usage is what counts against the limits.
func (c *child) Usage() sandbox.Usage {
	usage := c.Process.Usage()
	if c.roomy {
		usage.Memory /= 2
	}
	return usage
}

// environment is all that a child is given.
var environment = []string{
	"GOMAXPROCS=1",
	"GOGC=50",                  // under the race detector, fresh memory costs more than collecting
	"GORACE=atexit_sleep_ms=0", // or each os.Exit(0) costs a second, where the child can read this
}

// launch starts the process in the jail, with files for what it writes, and returns its standard input.
func (c *child) launch(cmd *exec.Cmd, jail sandbox.Jail) (input io.WriteCloser, err error) {
	dir := filepath.Dir(cmd.Path)
	c.traces, err = os.CreateTemp(dir, "traces")
	if err != nil {
		return nil, err
	}
	c.output, err = os.CreateTemp(dir, "output")
	if err != nil {
		return nil, err
	}
	cmd.Dir = dir
	cmd.Env = environment
	cmd.Stdout = c.traces
	cmd.Stderr = c.output
	input, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	c.Process, err = jail.Start(cmd)
	if err != nil {
		return nil, err
	}
	c.cmd = cmd
	return input, nil
}

func (c *child) removeFiles() {
	for _, file := range []*os.File{c.traces, c.output} {
		if file != nil {
			_ = errors.Join(file.Close(), os.Remove(file.Name())) // the whole folder goes later anyway
		}
	}
}
