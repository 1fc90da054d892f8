package build

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/test/suite"
)

// A suite is compiled as two packages. Package retry is its internal tests and a thin Do
// and Wrap, which hand each call to the implementation that was ordered. Package main is
// its external tests and the list of all. Both stand where they may import the harness.
const (
	subjectDir     = sourceDir + "/retry"
	subjectPackage = gomod.Path + "/" + subjectDir

	thinSource = `package retry
		import (_graderContext "context"; _graderLineup "lineup"; _grader "` + harnessPackage + `")
		type Policy _graderLineup.Policy
		func Do[T any](ctx _graderContext.Context, p Policy, fn func(_graderContext.Context) (T, error)) (T, error) {
			boxed := func(ctx _graderContext.Context) (any, error) { return fn(ctx) }
			result, err := _graderLineup.Members[_grader.Member()].Do(ctx, _graderLineup.Policy(p), boxed)
			value, _ := result.(T)
			return value, err
		}
		func Wrap[In, Out any](
			p Policy, fn func(_graderContext.Context, In) (Out, error),
		) func(_graderContext.Context, In) (Out, error) {
			boxed := func(ctx _graderContext.Context, argument any) (any, error) {
				in, _ := argument.(In)
				return fn(ctx, in)
			}
			wrapped := _graderLineup.Members[_grader.Member()].Wrap(_graderLineup.Policy(p), boxed)
			return func(ctx _graderContext.Context, in In) (Out, error) {
				result, err := wrapped(ctx, in)
				out, _ := result.(Out)
				return out, err
			}
		}`

	// The blank lines keep an error here from being taken for one in an answer's adapter.
	mainSource = `package main



		import (_graderTesting "testing"; _graderRetry "` + subjectPackage + `"; _grader "` + harnessPackage + `")
		var _ _graderRetry.Policy
		func main() { _grader.Main([]_graderTesting.InternalTest{%s}, %s) }`
)

func suiteUnits(s *suite.Suite) (subject, main unit) {
	reference := func(test suite.Test) string {
		if test.External {
			return test.Name
		}
		return "_graderRetry." + test.Name
	}
	var list strings.Builder
	for _, test := range s.Tests {
		fmt.Fprintf(&list, "{Name: %q, F: %s},", test.Name, reference(test))
	}
	testMain := "nil"
	if s.Main != nil {
		testMain = reference(*s.Main)
	}
	// Ours come first, so that a name which is declared twice is reported in the suite's own file.
	subject.add("api.go", []byte(thinSource))
	main.add("api.go", fmt.Appendf(nil, mainSource, &list, testMain))
	for i, file := range s.Files {
		if file.IsExternal() {
			main.add(sourceName(i), rewriteTests(file, "main"))
		} else {
			subject.add(sourceName(i), rewriteTests(file, "retry"))
		}
	}
	return subject, main
}

// standIn returns the package that a suite gets for one that it imports.
func standIn(imported string) string {
	switch {
	case submission.IsSubject(imported):
		return subjectPackage
	case imported == "go.uber.org/goleak":
		return harnessPackage + "/goleak"
	}
	return imported
}

// rewriteTests fits a file of tests to the harness. Lines keep their numbers.
func rewriteTests(file *submission.File, packageName string) []byte {
	type change struct {
		node ast.Node
		text string
	}
	changes := []change{{file.Syntax.Name, fmt.Sprintf("%s; import _grader %q", packageName, harnessPackage)}}
	stillUsed := "\nvar _ = _grader.Exit\n"
	testing := file.ImportName("testing")
	os := file.ImportName("os")
	for node := range ast.Preorder(file.Syntax) {
		switch node := node.(type) {
		case *ast.ImportSpec:
			imported, _ := strconv.Unquote(node.Path.Value)
			changes = append(changes, change{node.Path, strconv.Quote(standIn(imported))})
		case *ast.FuncDecl:
			if node.Recv == nil && node.Name.Name == "main" {
				changes = append(changes, change{node.Name, "_"})
			}
		case *ast.SelectorExpr:
			if suite.Selects(node, testing, "M") {
				changes = append(changes, change{node.X, "_grader"})
				stillUsed += "var _ " + testing + ".T\n"
			} else if suite.Selects(node, os, "Exit") {
				changes = append(changes, change{node.X, "_grader"})
				stillUsed += "var _ " + os + ".File\n"
			}
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })

	source := withoutDirectives(file)
	var text []byte
	copied := 0
	for _, c := range changes {
		text = append(text, source[copied:file.Offset(c.node.Pos())]...)
		text = append(text, c.text...)
		copied = file.Offset(c.node.End())
	}
	return slices.Concat(text, source[copied:], []byte(stillUsed))
}
