// Package suite reads a suite of tests: which there are, and what can be told of them without running them.
package suite

import (
	"go/ast"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/retrykata/cmd/grade/internal/submission"
)

// maxTests is far above real use. A test that fails costs processes of its own.
const maxTests = 500

// A Suite is a submission of tests.
type Suite struct {
	*submission.Submission
	Tests   []Test // in the order of go test
	Main    *Test  // TestMain, if there is one
	Asserts bool   // it has some way to fail a test on purpose
}

// A Test is a Test function.
type Test struct {
	Name        string
	At          submission.Problem
	External    bool // it is in package retry_test
	MakesBubble bool // it, or something that it names, uses synctest
}

// Read returns a *submission.Fault if s has no tests that can be run.
func Read(s *submission.Submission) (*Suite, error) {
	suite := &Suite{Submission: s}
	bubbly := bubbleMakers(s)
	for _, external := range []bool{false, true} {
		for _, file := range s.Files {
			if file.IsExternal() != external {
				continue
			}
			suite.Asserts = suite.Asserts || asserts(file)
			if err := suite.addTests(file, bubbly); err != nil {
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

func (s *Suite) addTests(file *submission.File, bubbly map[string]bool) error {
	for _, decl := range file.Syntax.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if !isFunc || fn.Recv != nil || !isTestName(fn.Name.Name) {
			continue
		}
		name := fn.Name.Name
		test := Test{Name: name, At: file.At(fn.Pos(), ""), External: file.IsExternal(), MakesBubble: bubbly[name]}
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

// bubbleMakers returns the top-level names that lead to synctest. A method counts as a part of its type.
// A wrong guess costs only time: a test that fails in a bubble of the grader's is tried outside one.
func bubbleMakers(s *submission.Submission) map[string]bool {
	usedBy := map[string][]string{}
	var queue []string
	for _, file := range s.Files {
		synctest := file.ImportName("testing/synctest")
		for _, piece := range submission.Pieces(file.Syntax) {
			names := submission.NamesOf(piece)
			for mentioned := range submission.Mentions(piece) {
				usedBy[mentioned] = append(usedBy[mentioned], names[:min(len(names), 1)]...)
				if mentioned == synctest {
					queue = append(queue, names...)
				}
			}
		}
	}
	bubbly := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !bubbly[name] {
			bubbly[name] = true
			queue = append(queue, usedBy[name]...)
		}
	}
	return bubbly
}

var (
	failingMethod = regexp.MustCompile(`^(Errorf|Fatalf?|Fail|FailNow|Panic(f|ln)?)$`)
	checker       = regexp.MustCompile(`testify/|goleak`)
)

// asserts reports whether a file has any means to fail a test, short of what Do does by itself.
func asserts(file *submission.File) bool {
	for _, spec := range file.Syntax.Imports {
		if checker.MatchString(spec.Path.Value) && (spec.Name == nil || spec.Name.Name != "_") {
			return true
		}
	}
	for node := range ast.Preorder(file.Syntax) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall {
			continue
		}
		method, isMethod := call.Fun.(*ast.SelectorExpr)
		if !isMethod || Selects(method, file.ImportName("fmt"), "Errorf") {
			continue
		}
		if failingMethod.MatchString(method.Sel.Name) || method.Sel.Name == "Error" && len(call.Args) > 0 {
			return true
		}
	}
	return false
}
