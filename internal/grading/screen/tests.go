package screen

import (
	"fmt"
	"go/ast"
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
var barredNames = map[string]struct{ patterns, why string }{
	"runtime": {"Caller* FuncForPC* Frame* StartTrace* ReadTrace* *Profile*", whyNoPrying},
	"testing": {"Init* Main* Run* Internal*", "the grader runs the tests"},
}

// fileMethods are how testing and testify reach for files.
const fileMethods = "TempDir ArtifactDir Chdir FileExists FileExistsf NoFileExists NoFileExistsf " +
	"DirExists DirExistsf NoDirExists NoDirExistsf"

// TestPackages returns everything that tests may import, besides the package under test.
func TestPackages() []string {
	return slices.DeleteFunc(slices.Concat(Packages(), testPackages), func(imported string) bool {
		return slices.Contains(prying, imported)
	})
}

// CheckTests is Check for a suite of tests.
func CheckTests(s *submission.Submission) error {
	return screenFiles(s, func(f *screening) {
		f.check(allowedInTests)
		for i, problem := range f.problems {
			f.problems[i].Message = forTests.Replace(problem.Message)
		}
		paths := f.checkTestImports()
		f.checkTestCode(paths)
	})
}

func allowedInTests(imported string) bool {
	return allowed(imported) || slices.Contains(testPackages, imported) || submission.IsSubject(imported)
}

// forTests rewords the reasons that speak of an answer.
var forTests = strings.NewReplacer(
	writeItYourself, "tests may use the standard library, clock, goleak and testify's assert, require and suite",
	"an answer may use", "tests may use",
)

// checkTestImports returns the imports by their names in the file.
func (f *screening) checkTestImports() map[string]string {
	paths := map[string]string{}
	for _, spec := range f.file.Syntax.Imports {
		imported, name := importOf(spec)
		paths[name] = imported
		_, inPart := barredNames[imported]
		switch {
		case slices.Contains(prying, imported):
			f.refuse(spec, fmt.Sprintf("import %q", imported), whyNoPrying)
		case inPart && name == ".":
			f.refuseDotImport(spec, imported)
		case submission.IsSubject(imported) && !f.file.IsExternal():
			f.refuse(spec, "this import", "a package cannot import itself; use package retry_test")
		}
	}
	return paths
}

func (f *screening) checkTestCode(paths map[string]string) {
	for node := range ast.Preorder(f.file.Syntax) {
		switch node := node.(type) {
		case *ast.Ident:
			if strings.HasPrefix(node.Name, "_grader") {
				f.refuse(node, node.Name, "names that start so are the grader's")
			}
		case *ast.SelectorExpr:
			owner := ownerOf(node)
			name := node.Sel.Name
			if matches(fileMethods, name) {
				f.refuse(node, name, reason("os"))
			}
			if barred := barredNames[paths[owner]]; matches(barred.patterns, name) {
				f.refuse(node, owner+"."+name, barred.why)
			}
		}
	}
}
