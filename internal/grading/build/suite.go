package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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
	p := &Program{Path: filepath.Join(dir, toolchain.Executable("suite")), kit: k.kit, dir: dir, source: s.Submission}
	subject, main := suiteUnits(s)
	var err error
	if k.kit.Plain {
		err = k.kit.inModule(ctx, needed, func(module *toolchain.Module) error {
			if err := subject.files.Write(filepath.Join(module.Dir, subjectDir)); err != nil {
				return err
			}
			return p.goBuild(ctx, module, main)
		})
	} else {
		err = k.kit.fromArchives(ctx, needed, func() error { return p.compileAndLinkSuite(ctx, subject, main) })
	}
	if err != nil {
		return nil, inSuiteTerms(err)
	}
	return p, nameMembersAlike(p.Path)
}

func (p *Program) compileAndLinkSuite(ctx context.Context, subject, main unit) error {
	p.CPU = 0
	archive := filepath.Join(p.dir, subjectPackage+".a") // where -I and -L find it
	if err := os.MkdirAll(filepath.Dir(archive), 0o700); err != nil {
		return err
	}
	if err := p.compile(ctx, subject, "-p", subjectPackage, "-o", archive); err != nil {
		return err
	}
	if err := p.compile(ctx, main, "-I", p.dir); err != nil {
		return err
	}
	return p.link(ctx, "-L", p.dir)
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
