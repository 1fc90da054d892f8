package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/machine/scratch"
	"example.com/retrykata/internal/machine/toolchain"
)

// buildFast builds from the kit's archives, and mends them if need be.
func (p *Program) buildFast(ctx context.Context, imports []string) error {
	k := p.kit
	needed := append(slices.Clone(imports), childPackage)
	needed = slices.DeleteFunc(needed, func(imported string) bool { return imported == "unsafe" })
	if k.Race {
		needed = append(needed, raceRuntime)
	}
	if err := k.archives.stock(ctx, needed, k.announce); err != nil {
		return err
	}

	damaged, err := p.buildAndCheck(ctx, needed)
	if len(damaged) == 0 {
		return err
	}
	fmt.Fprintf(k.notices, "grade: some compiled packages in %s are damaged or gone; mending them\n", k.Dir)
	if err := k.archives.mend(ctx, damaged); err != nil {
		return err
	}
	damaged, err = p.buildAndCheck(ctx, needed)
	if len(damaged) > 0 {
		return fmt.Errorf("something keeps changing %s\nset GRADE_CACHE to a folder that is left alone", k.Dir)
	}
	return err
}

// buildAndCheck also returns the packages that were damaged before or during the
// build. If there are any, neither the program nor the error means anything.
func (p *Program) buildAndCheck(ctx context.Context, needed []string) (damaged []string, err error) {
	before := make(chan []string)
	go func() { before <- p.kit.archives.damaged(needed) }() // on the core that the compiler leaves free

	p.CPU = 0
	p.recorded = nil
	built, err := p.buildTwin(ctx)
	damaged = <-before
	if len(damaged) > 0 {
		return damaged, err
	}
	if !built && err == nil {
		err = p.buildUntouched(ctx)
	}
	return p.kit.archives.damaged(needed), err
}

func (p *Program) compile(ctx context.Context, sources files.Set) error {
	if err := sources.Write(p.dir); err != nil {
		return err
	}
	args := append(p.kit.compileFlags(runtime.GOOS, p.dir), sourceNames(sources)...)
	return p.diagnose(p.runLimited(ctx, p.tool("compile", args)))
}

func (p *Program) link(ctx context.Context) error {
	args := append(p.kit.linkFlags(runtime.GOOS, p.Path), mainArchive)
	return p.diagnose(p.runLimited(ctx, p.tool("link", args)))
}

func (p *Program) tool(name string, args []string) *exec.Cmd {
	cmd := exec.Command(p.kit.Tool(name), args...)
	cmd.Dir = p.dir
	cmd.Env = append(toolchain.Target(), scratch.Env(p.dir)...)
	cmd.Env = append(cmd.Env, "GOROOT="+p.kit.Root)
	cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "HOME="+os.Getenv("HOME")) // for the C compiler

	// The tools end too soon to need collecting.
	cmd.Env = append(cmd.Env, "GOGC=off", "GOMEMLIMIT=200MiB")
	return cmd
}

// announce is an announcer.
func (k *Kit) announce(missing []string, first bool) []string {
	if !first {
		fmt.Fprintf(k.notices, "grade: compiling %s, once\n", strings.Join(missing, ", "))
		return missing
	}
	fmt.Fprintln(k.notices, "grade: first run: compiling the probe and the standard library, once (about 15s)")
	return append(missing, "math/rand/v2", "log") // before anyone waits for them in the middle of an edit
}

// export is an exporter.
func (k *Kit) export(ctx context.Context, packages []string) ([]exported, error) {
	if k.Changed() {
		return nil, errors.New("the Go toolchain or the C compiler has changed since grade started; start it again")
	}
	module, err := toolchain.NewModule(k.module)
	if err != nil {
		return nil, err
	}
	defer module.Remove()
	// With -compiled, Imports includes what cgo adds.
	list := []string{"list", "-deps", "-export", "-compiled", "-json=ImportPath,Export,Imports"}
	args := slices.Concat(list, k.goFlags(), []string{"--"}, packages)
	cmd := k.Command(module, k.Race, args...)
	cmd.Env = append(cmd.Env, "GOGC=400", "GOMEMLIMIT=350MiB") // collecting is an eighth of the first run
	out, err := toolchain.Output(ctx, cmd)
	if err != nil {
		return nil, err
	}

	var compiled []exported
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p exported
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Export != "" {
			compiled = append(compiled, p)
		}
	}
	return compiled, nil
}
