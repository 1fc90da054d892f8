package screen

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

// testPackages are what tests may import, and an answer may not.
var testPackages = strings.Fields(`
	testing testing/synctest testing/quick testing/iotest go.uber.org/goleak
	github.com/stretchr/testify/assert github.com/stretchr/testify/require github.com/stretchr/testify/suite`)

// prying packages give addresses in the code, which would tell one implementation from another.
var prying = []string{"runtime/pprof", "runtime/trace"}

const whyNoPrying = "it can tell who is answering"

// barredNames are the parts of allowed packages that tests may not use.
var barredNames = map[string]struct {
	names *regexp.Regexp
	why   string
}{
	"runtime": {regexp.MustCompile(`^(Caller|FuncForPC|Frame|StartTrace|ReadTrace)|Profile`), whyNoPrying},
	"testing": {regexp.MustCompile(`^(Init|Main|Run|Internal)`), "the grader runs the tests"},
}

// fileMethods are how testing and testify reach for files.
var fileMethods = regexp.MustCompile(`^(TempDir|ArtifactDir|Chdir|(No)?(File|Dir)Existsf?)$`)

// TestPackages returns everything that tests may import, besides the package under test.
func TestPackages() []string {
	return slices.DeleteFunc(slices.Concat(Packages(), testPackages), func(imported string) bool {
		return slices.Contains(prying, imported)
	})
}

// CheckTests is Check for a suite of tests.
func CheckTests(s *submission.Submission) error {
	allowedInTests := func(imported string) bool {
		return allowed(imported) || slices.Contains(testPackages, imported) || submission.IsSubject(imported)
	}
	var problems []submission.Problem
	for _, file := range s.Files {
		for _, problem := range check(file, allowedInTests) {
			problem.Message = forTests.Replace(problem.Message)
			problems = append(problems, problem)
		}
		problems = append(problems, checkTestFile(file)...)
	}
	if len(problems) == 0 {
		return nil
	}
	return &submission.Fault{Refused: true, Problems: problems}
}

// forTests rewords the reasons that speak of an answer.
var forTests = strings.NewReplacer(
	reason("example.com/module"),
	"tests may use the standard library, clock, goleak and testify's assert, require and suite",
	"an answer may use", "tests may use",
)

func checkTestFile(file *submission.File) (problems []submission.Problem) {
	refuse := func(node ast.Node, what, why string) {
		if len(problems) < 10 {
			problems = append(problems, file.At(node.Pos(), fmt.Sprintf("%s is not allowed: %s", what, why)))
		}
	}
	paths := map[string]string{} // by local name
	for _, spec := range file.Syntax.Imports {
		imported, name := importOf(spec)
		paths[name] = imported
		_, inPart := barredNames[imported]
		switch {
		case slices.Contains(prying, imported):
			refuse(spec, fmt.Sprintf("import %q", imported), whyNoPrying)
		case inPart && name == ".":
			refuse(spec, fmt.Sprintf("a dot import of %q", imported), "it hides which names are used")
		case submission.IsSubject(imported) && !file.IsExternal():
			refuse(spec, "this import", "a package cannot import itself; use package retry_test")
		}
	}
	for node := range ast.Preorder(file.Syntax) {
		switch node := node.(type) {
		case *ast.Ident:
			if strings.HasPrefix(node.Name, "_grader") {
				refuse(node, node.Name, "names that start so are the grader's")
			}
		case *ast.SelectorExpr:
			if fileMethods.MatchString(node.Sel.Name) {
				refuse(node, node.Sel.Name, reason("os"))
			}
			owner, isName := node.X.(*ast.Ident)
			if !isName {
				continue
			}
			barred, inPart := barredNames[paths[owner.Name]]
			if inPart && barred.names.MatchString(node.Sel.Name) {
				refuse(node, owner.Name+"."+node.Sel.Name, barred.why)
			}
		}
	}
	return problems
}
