package build

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/machine/cache"
)

const (
	harnessDir     = "internal/grading/build/harness"
	harnessPackage = gomod.Path + "/" + harnessDir

	// The implementations have a module of their own, as the race detector does not watch the kata's.
	lineupPackage = "lineup"

	// memberPrefix starts the name of each one's folder, which is in its package's path and can be in its files'.
	memberPrefix = "lineupmember"
)

// A SuiteKit builds suites of tests. Each implementation is compiled once,
// behind Do[any] and Wrap[any, any], so one link serves them all.
type SuiteKit struct{ kit *Kit }

// ForSuites returns a kit, in the same mode as k, for these implementations. It compiles nothing until it must.
func (k *Kit) ForSuites(implementations []string) *SuiteKit {
	kit := &Kit{Go: k.Go, Mode: k.Mode, module: maps.Clone(k.module), notices: k.notices}
	maps.Copy(kit.module, gomod.Source(harnessDir))
	addLineup(kit.module, implementations)
	kit.firstRun = firstRun{
		notice:   "first run of the test round: compiling the implementations and testify, once",
		packages: []string{harnessPackage + "/goleak", "github.com/stretchr/testify/require"},
	}
	kit.open(cache.Dir(filepath.Dir(k.Dir)))
	return &SuiteKit{kit}
}

const (
	policyImports = `import ("context"; "time"; "github.com/benbjohnson/clock")`

	// Each is given the fields of Policy as a struct type. That is the same type
	// wherever it is written, so the packages need none in common.
	memberAdapter = `package retry
		` + policyImports + `
		type given = struct { %s }
		type call = func(context.Context, any) (any, error)
		func own(p given) Policy { return Policy{%s} }
		func DoAny(ctx context.Context, p given, fn func(context.Context) (any, error)) (any, error) {
			return Do(ctx, own(p), fn)
		}
		func WrapAny(p given, fn call) call { return Wrap(own(p), fn) }`

	lineupSource = `package lineup
		` + policyImports + `
		%s
		type Policy = struct { %s }
		type call = func(context.Context, any) (any, error)
		var Members = []struct {
			Do func(context.Context, Policy, func(context.Context) (any, error)) (any, error)
			Wrap func(Policy, call) call
		}{
			%s
		}`
)

func addLineup(module files.Set, implementations []string) {
	var fields, copies strings.Builder
	for _, field := range scenario.Fields() {
		fmt.Fprintf(&fields, "%s %s;", field.Name, field.Type)
		fmt.Fprintf(&copies, "%s: p.%[1]s,", field.Name)
	}
	adapter := withoutLineNumbers(fmt.Sprintf(memberAdapter, &fields, &copies))

	var imports, members strings.Builder
	for i, source := range implementations {
		member := fmt.Sprintf("%s/%s%03d", lineupPackage, memberPrefix, i)
		module[member+"/retry.go"] = withoutLineNumbers(source)
		module[member+"/adapter.go"] = adapter
		fmt.Fprintf(&imports, "import m%d %q\n", i, member)
		fmt.Fprintf(&members, "{m%d.DoAny, m%[1]d.WrapAny},\n", i)
	}
	module["lineup/lineup.go"] = fmt.Appendf(nil, lineupSource, &imports, &fields, &members)
	module["lineup/go.mod"] = []byte("module lineup\n\ngo 1.26\n")
	module["go.mod"] = fmt.Appendf(nil, "%s\nrequire lineup v0.0.0\n\nreplace lineup => ./lineup\n", module["go.mod"])
}

// withoutLineNumbers makes every line the first, so that a stack does not show where an edit is.
func withoutLineNumbers(source string) []byte {
	return []byte(strings.ReplaceAll("\n"+source, "\n", "\n//line retry.go:1\n"))
}

// nameMembersAlike gives every implementation's package the same name in a linked
// program, so that neither a stack nor a type says which is answering.
func nameMembersAlike(program string) error {
	if runtime.GOOS == "darwin" {
		return nil // it would break the program's signature
	}
	data, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	for rest, found := data, true; found; {
		_, rest, found = bytes.Cut(rest, []byte(memberPrefix))
		copy(rest, "000")
	}
	// A process forked now would hold the file open for writing, and then it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(program, data, 0o700)
}
