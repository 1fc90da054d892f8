// Package toolchain finds the user's Go, and then holds it still: whatever is
// changed afterwards, every command runs that Go with the same settings.
package toolchain

import (
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/machine/cache"
)

// Language is the Go version that submissions are written in, on any toolchain.
const Language = "go1.26"

const installGo = "grade needs Go 1.26 or newer: install it from https://go.dev/dl and put go on your PATH"

// Go is a toolchain. The fields with tags are the go command's own answers.
type Go struct {
	Version  string `json:"GOVERSION"`
	Root     string `json:"GOROOT"`
	ToolDir  string `json:"GOTOOLDIR"`
	Cgo      string `json:"CGO_ENABLED"`
	CC       string `json:"CC"`
	CFlags   string `json:"CGO_CFLAGS"`
	CPPFlags string `json:"CGO_CPPFLAGS"`
	LDFlags  string `json:"CGO_LDFLAGS"`

	Program   string // the go command itself, not a shim that might choose another
	Stamp     string // of its tools, to notice an upgrade
	WhyNoRace string `json:"-"` // empty if a build with the race detector is worth trying
}

// Find asks the go command on PATH once, and remembers the answer.
func Find(ctx context.Context, dir cache.Dir) (Go, error) {
	onPath, err := exec.LookPath("go")
	if err != nil {
		return Go{}, fmt.Errorf("%s (%w)", installGo, err)
	}
	record := dir.Toolchain(settings(onPath)...)
	g, found := cache.Load[Go](record)
	if found && !g.Changed() {
		return g, nil
	}
	g, err = ask(ctx, onPath)
	if err == nil && g.WhyNoRace == "" { // or else ask again next time: a C compiler may have come
		_ = cache.Save(record, g) // it only saves time
	}
	return g, err
}

// settings returns what decides the go command's answer, as far as that can be known without asking.
func settings(onPath string) []string {
	goEnv := os.Getenv("GOENV")
	if goEnv == "" {
		config, _ := os.UserConfigDir()
		goEnv = filepath.Join(config, "go", "env")
	}
	written, _ := os.ReadFile(goEnv) // by go env -w, if ever
	all := []string{onPath, stamp(onPath), string(written)}
	for _, name := range strings.Fields("GOTOOLCHAIN GOROOT CGO_ENABLED CC CGO_CFLAGS CGO_CPPFLAGS CGO_LDFLAGS") {
		all = append(all, os.Getenv(name))
	}
	return all
}

func ask(ctx context.Context, onPath string) (Go, error) {
	// Inside the module, an older go command may switch to a toolchain that is new enough.
	module, err := NewModule(gomod.Kata())
	if err != nil {
		return Go{}, err
	}
	defer module.Remove()

	var g Go
	out, err := Output(ctx, module.command(onPath, "env", "-json",
		"GOVERSION", "GOROOT", "GOTOOLDIR", "CGO_ENABLED", "CC", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_LDFLAGS"))
	if err == nil {
		err = json.Unmarshal(out, &g)
	}
	if err != nil {
		return Go{}, fmt.Errorf("%s (%w)", installGo, err)
	}
	release, _, _ := strings.Cut(strings.TrimPrefix(g.Version, "devel "), " ")
	if version.Compare(release, Language) < 0 {
		return Go{}, fmt.Errorf("%s (found %s)", installGo, g.Version)
	}

	g.Program, err = exec.LookPath(filepath.Join(g.Root, "bin", "go"))
	if err != nil {
		g.Program = onPath // a packager has moved it
	}
	g.Stamp = g.stampTools()
	g.WhyNoRace, err = g.whyNoRace(ctx, module)
	return g, err
}

// Changed reports whether Go or the C compiler has been replaced since g was found.
func (g Go) Changed() bool { return g.Stamp != g.stampTools() }

func (g Go) stampTools() string {
	stamps := []string{stamp(g.Program), stamp(g.Tool("compile")), stamp(g.Tool("link"))}
	for _, word := range g.ccWords() { // both of "ccache gcc"
		program, _ := exec.LookPath(word)
		stamps = append(stamps, stamp(program))
	}
	return strings.Join(stamps, ",")
}

// stamp changes when a file does. It counts whole seconds, as a container image keeps no more.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Size(), info.ModTime().Unix())
}

// Tool returns the path of the compiler or the linker.
func (g Go) Tool(name string) string { return filepath.Join(g.ToolDir, Executable(name)) }

// Executable returns the file name for a program.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
