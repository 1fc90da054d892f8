package build

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/cpu"

	"example.com/retrykata/cmd/grade/internal/files"
	"example.com/retrykata/cmd/grade/internal/sandbox"
)

// language is the Go version that submissions are written in, on any toolchain.
const language = "go1.26"

const installGo = "grade needs Go 1.26 or newer: install it from https://go.dev/dl and put go on your PATH"

// A Toolchain is the user's Go, as the go command describes it.
type Toolchain struct {
	Version    string `json:"GOVERSION"`
	ToolDir    string `json:"GOTOOLDIR"`
	Root       string `json:"GOROOT"`
	CC         string `json:"CC"`
	Experiment string `json:"GOEXPERIMENT"`
	Race       bool   // the race detector works
	Stamp      string // of the compiler, to notice an upgrade
}

// findToolchain asks the go command once, and remembers the answer.
func (k *Kit) findToolchain(ctx context.Context) error {
	memo := filepath.Join(k.cache, "go-"+digest(stamp(k.goPath), os.Getenv("GOTOOLCHAIN"), os.Getenv("CGO_ENABLED"), os.Getenv("CC")))
	if data, err := os.ReadFile(memo); err == nil && json.Unmarshal(data, &k.Toolchain) == nil && k.Stamp == stamp(k.tool("compile")) {
		return nil
	}
	k.Toolchain = Toolchain{}
	err := k.inModule(func(dir string) error {
		out, err := k.goCommand(ctx, dir, "env", "-json", "GOVERSION", "GOTOOLDIR", "GOROOT", "CC", "GOEXPERIMENT")
		if err == nil {
			err = json.Unmarshal(out, &k.Toolchain)
		}
		if err != nil {
			return fmt.Errorf("%s (%w)", installGo, err)
		}
		if release, _, _ := strings.Cut(strings.TrimPrefix(k.Version, "devel "), " "); version.Compare(release, language) < 0 {
			return fmt.Errorf("%s (found %s)", installGo, k.Version)
		}
		_, err = k.goCommand(ctx, dir, "list", "-race", "runtime/race")
		compiler, _, _ := strings.Cut(k.CC, " ")
		_, missing := exec.LookPath(compiler)
		k.Race = err == nil && (missing == nil || runtime.GOOS == "darwin")
		return ctx.Err()
	})
	if err != nil || !k.Race { // ask again next time: a C compiler may have come
		return err
	}
	k.Stamp = stamp(k.tool("compile"))
	data, err := json.Marshal(k.Toolchain)
	if err != nil {
		return err
	}
	return files.Replace(memo, data)
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
}

func (t Toolchain) tool(name string) string { return filepath.Join(t.ToolDir, name+exeSuffix()) }

func exeSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}

// target pins what the user's settings could otherwise change.
func target() []string {
	// At level 3 the race detector needs nothing from libgcc, and looking there is a quarter of the link.
	level := "v1"
	if runtime.GOOS == "linux" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA {
		level = "v3"
	}
	return []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOAMD64=" + level, "GOARM64=v8.0", "GOFIPS140=off"}
}

// goCommand keeps the user's proxy and caches, and none of their flags or workspace.
func (k *Kit) goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(k.goPath, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	// Its scratch files go below dir, to be removed with it. The go command ignores a module in GOTMPDIR itself.
	cmd.Env = append(append(os.Environ(), target()...),
		"GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on", "GOTMPDIR="+filepath.Join(dir, "grader"))
	process, err := sandbox.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer process.Stop()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-process.Exited:
	}
	if !cmd.ProcessState.Success() {
		return nil, fmt.Errorf("go %s: %s", args[0], bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}
