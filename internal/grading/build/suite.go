package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/toolchain"
	"example.com/retrykata/internal/rounds/test/suite"
)

// Build makes a program in dir. An error of the suite's own is a *submission.Fault.
func (k *SuiteKit) Build(ctx context.Context, dir string, s *suite.Suite, imports []string) (*Program, error) {
	needed := []string{harnessPackage, lineupPackage}
	for _, imported := range imports {
		if !submission.IsSubject(imported) {
			needed = append(needed, standIn(imported))
		}
	}
	if k.kit.Race {
		needed = append(needed, raceRuntime)
	}
	slices.Sort(needed)
	needed = slices.Compact(needed)

	p := &Program{Path: filepath.Join(dir, toolchain.Executable("suite")), kit: k.kit, dir: dir, source: s.Submission}
	build := p.buildSuiteFast
	if k.kit.Plain {
		build = p.buildSuitePlain
	}
	if err := build(ctx, s, needed); err != nil {
		return nil, inSuiteTerms(err)
	}
	return p, nameMembersAlike(p.Path)
}

func (p *Program) buildSuiteFast(ctx context.Context, s *suite.Suite, needed []string) error {
	archives := p.kit.archives
	if err := archives.stock(ctx, needed, p.kit.announceSuites); err != nil {
		return err
	}
	err := p.compileAndLinkSuite(ctx, s)
	damaged := archives.damaged(needed)
	if len(damaged) == 0 {
		return err
	}
	fmt.Fprintf(p.kit.notices, "grade: some compiled packages in %s are damaged or gone; mending them\n", p.kit.Dir)
	if err := archives.mend(ctx, damaged); err != nil {
		return err
	}
	err = p.compileAndLinkSuite(ctx, s)
	if len(archives.damaged(needed)) > 0 {
		return fmt.Errorf("something keeps changing %s\nset GRADE_CACHE to a folder that is left alone", p.kit.Dir)
	}
	return err
}

func (p *Program) compileAndLinkSuite(ctx context.Context, s *suite.Suite) error {
	p.CPU = 0
	subject, main := suiteUnits(s)
	// Of a flag that is given twice, the last counts. The subject's archive goes where -I and -L find it.
	archive := filepath.Join(p.dir, filepath.FromSlash(subjectPackage)+".a")
	subject.files[subjectPackage+".a"] = nil // for its folder
	if err := p.compileUnit(ctx, subject, "-p", subjectPackage, "-o", archive); err != nil {
		return err
	}
	if err := p.compileUnit(ctx, main, "-I", p.dir); err != nil {
		return err
	}
	args := append(p.kit.linkFlags(runtime.GOOS, p.Path), "-L", p.dir, mainArchive)
	return p.diagnose(p.runLimited(ctx, p.tool("link", args)))
}

func (p *Program) compileUnit(ctx context.Context, u unit, flags ...string) error {
	if err := u.files.Write(p.dir); err != nil {
		return err
	}
	args := slices.Concat(p.kit.compileFlags(runtime.GOOS, p.dir), flags, u.names)
	return p.diagnose(p.runLimited(ctx, p.tool("compile", args)))
}

func (p *Program) buildSuitePlain(ctx context.Context, s *suite.Suite, needed []string) error {
	k := p.kit
	module, err := toolchain.NewModule(k.module)
	if err != nil {
		return err
	}
	defer module.Remove()
	goBuild := append([]string{"build"}, k.goFlags()...)

	// The imports go first, so that the limits count only the suite.
	args := slices.Concat(goBuild, []string{"--"}, needed)
	if _, err := toolchain.Output(ctx, k.Command(module, k.Race, args...)); err != nil {
		return err
	}
	subject, main := suiteUnits(s)
	dir := filepath.Join(module.Dir, filepath.FromSlash(suiteDir))
	if err := errors.Join(subject.files.Write(filepath.Join(dir, "retry")), main.files.Write(dir)); err != nil {
		return err
	}
	cmd := k.Command(module, k.Race, slices.Concat(goBuild, []string{"-ldflags=-s -w", "-o", p.Path, "."})...)
	cmd.Dir = dir
	err = p.diagnose(p.runLimited(ctx, cmd))
	if fault, ok := errors.AsType[*submission.Fault](err); ok {
		return inDoubt(fault) // nothing has checked the go command's cache
	}
	return err
}

// announceSuites is an announcer.
func (k *Kit) announceSuites(missing []string, first bool) []string {
	if !first {
		return k.announce(missing, false)
	}
	fmt.Fprintln(k.notices, "grade: first run of the test round: compiling the implementations and testify, once")
	return append(missing, harnessPackage+"/goleak", "github.com/stretchr/testify/require")
}

// inSuiteTerms rewords the compiler's messages where they speak of the grader's own packages.
func inSuiteTerms(err error) error {
	fault, ok := errors.AsType[*submission.Fault](err)
	if !ok {
		return err
	}
	own := strings.NewReplacer(subjectPackage, "retry", harnessPackage+"/goleak", "go.uber.org/goleak")
	for i := range fault.Problems {
		message := own.Replace(fault.Problems[i].Message)
		if strings.Contains(message, "undefined") {
			message += " (of retry.go, tests see only Policy, Do and Wrap)"
		}
		fault.Problems[i].Message = message
	}
	return err
}

// WithOwnNames puts the names of the submission's files, as handed in, into what the program printed.
func (p *Program) WithOwnNames(printed string) string { return p.withOwnNames(printed) }
