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

	"example.com/retrykata/internal/machine/scratch"
	"example.com/retrykata/internal/machine/toolchain"
)

// fromArchives calls build once the kit has the packages that it needs. If they
// turn out to be damaged, it mends them and calls build again.
func (k *Kit) fromArchives(ctx context.Context, needed []string, build func() error) error {
	needed = slices.DeleteFunc(slices.Clone(needed), func(imported string) bool { return imported == "unsafe" })
	if k.Race {
		needed = append(needed, raceRuntime)
	}
	if err := k.archives.stock(ctx, needed, k.announce); err != nil {
		return err
	}

	damaged, err := k.archives.checkAround(needed, build)
	if len(damaged) == 0 {
		return err
	}
	fmt.Fprintf(k.notices, "grade: some compiled packages in %s are damaged or gone; mending them\n", k.Dir)
	if err := k.archives.mend(ctx, damaged); err != nil {
		return err
	}
	damaged, err = k.archives.checkAround(needed, build)
	if len(damaged) > 0 {
		return fmt.Errorf("something keeps changing %s\nset GRADE_CACHE to a folder that is left alone", k.Dir)
	}
	return err
}

// compile runs the compiler. Of a flag that is given twice, the last counts.
func (p *Program) compile(ctx context.Context, u unit, flags ...string) error {
	if err := u.files.Write(p.dir); err != nil {
		return err
	}
	args := slices.Concat(p.kit.compileFlags(runtime.GOOS, p.dir), flags, u.names)
	return p.run(ctx, p.tool("compile", args))
}

func (p *Program) link(ctx context.Context, flags ...string) error {
	args := slices.Concat(p.kit.linkFlags(runtime.GOOS, p.Path), flags, []string{mainArchive})
	return p.run(ctx, p.tool("link", args))
}

func (p *Program) tool(name string, args []string) *exec.Cmd {
	cmd := exec.Command(p.kit.Tool(name), args...)
	cmd.Dir = p.dir
	cmd.Env = append(p.kit.target(), scratch.Env(p.dir)...)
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
	fmt.Fprintln(k.notices, "grade:", k.firstRun.notice)
	return append(missing, k.firstRun.packages...)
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
	cmd.Env = append(cmd.Env, k.target()...)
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
