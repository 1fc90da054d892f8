// Package suite reads a suite of tests: which there are, and what can be told of them without running them.
package suite

import (
	"go/ast"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/retrykata/internal/grading/submission"
)

// maxTests is far above real use. A test that fails costs processes of its own.
const maxTests = 500

// A Suite is a submission of tests.
type Suite struct {
	*submission.Submission
	Tests []Test // in the order of go test
	Main  *Test  // TestMain, if there is one
}

// A Test is a Test function.
type Test struct {
	Name        string
	At          submission.Problem
	External    bool // it is in package retry_test
	MakesBubble bool // it, or something that it names, uses synctest
	Asserts     bool // likewise, has a means to fail on purpose
}

// Read returns a *submission.Fault if s has no tests that can be run.
func Read(s *submission.Submission) (*Suite, error) {
	suite := &Suite{Submission: s}
	bubbling := leadingTo(s, makesBubble)
	asserting := leadingTo(s, asserts)
	for _, external := range []bool{false, true} {
		for _, file := range s.Files {
			if file.IsExternal() != external {
				continue
			}
			if err := suite.addTests(file, bubbling, asserting); err != nil {
				return nil, err
			}
		}
	}
	if len(suite.Tests) == 0 {
		return nil, submission.Broken("there is no test, such as func TestIt(t *testing.T); this round grades tests")
	}
	if len(suite.Tests) > maxTests {
		return nil, submission.Refuse("there are more than %d Test functions", maxTests)
	}
	return suite, nil
}

func (s *Suite) addTests(file *submission.File, bubbling, asserting map[string]bool) error {
	for _, decl := range file.Syntax.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if !isFunc || fn.Recv != nil || !isTestName(fn.Name.Name) {
			continue
		}
		name := fn.Name.Name
		test := Test{
			Name:        name,
			At:          file.At(fn.Pos(), ""),
			External:    file.IsExternal(),
			MakesBubble: bubbling[name],
			Asserts:     asserting[name],
		}
		switch {
		case takes(fn, file, "T"):
			s.Tests = append(s.Tests, test)
		case name == "TestMain" && takes(fn, file, "M") && s.Main == nil:
			s.Main = &test
		case name == "TestMain":
			return faultAt(test.At, "there may be one func TestMain(m *testing.M)")
		default:
			return faultAt(test.At, "the signature must be func "+name+"(t *testing.T)")
		}
	}
	return nil
}

func faultAt(at submission.Problem, message string) error {
	at.Message = message
	return &submission.Fault{Problems: []submission.Problem{at}}
}

func isTestName(name string) bool {
	rest, found := strings.CutPrefix(name, "Test")
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

// takes reports whether fn has no result, and one parameter that points to a type of package testing.
func takes(fn *ast.FuncDecl, file *submission.File, typeName string) bool {
	if fn.Type.TypeParams != nil || fn.Type.Params.NumFields() != 1 || fn.Type.Results.NumFields() != 0 {
		return false
	}
	pointer, isPointer := fn.Type.Params.List[0].Type.(*ast.StarExpr)
	return isPointer && Selects(pointer.X, file.ImportName("testing"), typeName)
}

// Selects reports whether node is owner.name.
func Selects(node ast.Node, owner, name string) bool {
	selector, isSelector := node.(*ast.SelectorExpr)
	if !isSelector || selector.Sel.Name != name {
		return false
	}
	ident, isName := selector.X.(*ast.Ident)
	return isName && ident.Name == owner
}
