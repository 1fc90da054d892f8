package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"example.com/retrykata/cmd/grade/internal/sandbox"
	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/grader/scenario"
)

// cpuLimit is for the compiler and the linker together, which need about 0.15s.
const cpuLimit = 5 * time.Second

// A Program is a submission linked with the probe.
type Program struct {
	Path string
	CPU  time.Duration // that building it took

	kit    *Kit
	dir    string
	source *submission.Submission
}

// Build makes a program in dir. An error of the submission's own is a *submission.Fault.
func (k *Kit) Build(ctx context.Context, dir string, s *submission.Submission, imports []string) (*Program, error) {
	if !s.Declares("Do") {
		return nil, submission.Broken("there is no Do; want %s", scenario.DoSignature)
	}
	if !s.Declares("Policy") {
		return nil, submission.Broken("there is no type Policy; keep the one from the stub")
	}
	if err := k.stock(ctx, imports); err != nil {
		return nil, err
	}
	p := &Program{Path: filepath.Join(dir, "probe"+exeSuffix()), kit: k, dir: dir, source: s}
	err := p.compile(ctx, s.Declares("Wrap"))
	if errors.Is(err, errWrapSignature) {
		err = p.compile(ctx, false) // only the wrap rule needs it
	}
	if err != nil {
		return nil, err
	}
	return p, p.link(ctx)
}

func (p *Program) compile(ctx context.Context, withWrap bool) error {
	args := []string{
		"-p", "main", "-lang", language, "-complete", "-nolocalimports", "-dwarf=false", "-l",
		"-I", p.kit.archives, "-trimpath", p.dir + "=>" + sourceDir, "-pack", "-o", "main.a",
	}
	if runtime.GOOS == "darwin" {
		args = append([]string{"-shared"}, args...) // as go build does there
	}
	for i, text := range p.sources(withWrap) {
		if err := os.WriteFile(filepath.Join(p.dir, sourceName(i)), []byte(text), 0o600); err != nil {
			return err
		}
		args = append(args, sourceName(i))
	}
	output, ok, err := p.runTool(ctx, "compile", args)
	if err != nil || ok {
		return err
	}
	return p.diagnose(output)
}

func (p *Program) link(ctx context.Context) error {
	compiler, _, _ := strings.Cut(p.kit.CC, " ")
	output, ok, err := p.runTool(ctx, "link", []string{"-s", "-w", "-L", p.kit.archives, "-extld", compiler, "-o", p.Path, "main.a"})
	if err != nil || ok {
		return err
	}
	if strings.Contains(output, "too much data") || strings.Contains(output, "main.") {
		return submission.Broken("it cannot be linked: %s", output)
	}
	return fmt.Errorf("the linker failed: %s", output)
}

func (p *Program) runTool(ctx context.Context, name string, args []string) (output string, ok bool, err error) {
	if p.kit.Race {
		args = append([]string{"-race"}, args...)
	}
	var printed bytes.Buffer
	cmd := exec.Command(p.kit.tool(name), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &printed, &printed
	cmd.Env = append(target(), "GOROOT="+p.kit.Root, "GOEXPERIMENT="+p.kit.Experiment, "PATH="+os.Getenv("PATH"),
		"TMPDIR="+p.dir, "TMP="+p.dir, "GOGC=off", "GOMEMLIMIT=200MiB") // they end too soon to need collecting
	process, err := sandbox.Start(cmd)
	if err != nil {
		return "", false, err
	}
	defer process.Stop()

	poll := time.NewTicker(3 * sandbox.Poll)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return "", false, ctx.Err()
		case <-process.Exited:
			p.CPU += process.Usage().CPU
			return strings.TrimSpace(printed.String()), cmd.ProcessState.Success(), nil
		case <-poll.C:
		}
		if usage := process.Usage(); p.CPU+usage.CPU > cpuLimit {
			return "", false, submission.Broken("building it took over %s of CPU; look for very large or deeply nested types and constants", cpuLimit)
		} else if usage.Memory > sandbox.MemoryLimit {
			return "", false, submission.Broken("building it took over %d MB; look for very large or deeply nested types and constants", sandbox.MemoryLimit>>20)
		}
	}
}
