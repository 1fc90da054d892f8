// Package screen refuses source that could reach outside its own process. It
// has no say in the score.
package screen

import (
	"fmt"
	"go/ast"
	"path"
	"regexp"
	"strconv"
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

// Check returns a *submission.Fault if anything in s is not allowed.
func Check(s *submission.Submission) error {
	var problems []submission.Problem
	for _, file := range s.Files {
		problems = append(problems, check(file, allowed)...)
	}
	if len(problems) == 0 {
		return nil
	}
	return &submission.Fault{Refused: true, Problems: problems}
}

var directive = regexp.MustCompile(`^//go:(linkname\w*|embed|cgo_\w+|norace|wasm\w+)\b`)

func check(file *submission.File, allowed func(imported string) bool) (problems []submission.Problem) {
	refuse := func(node ast.Node, format string, args ...any) {
		if len(problems) < 10 {
			problems = append(problems, file.At(node.Pos(), fmt.Sprintf(format, args...)))
		}
	}
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			if found := directive.FindString(comment.Text); found != "" {
				refuse(comment, "%s is not allowed: it gets round the grader's checks", found[2:])
			}
		}
	}

	limited := map[string]string{} // import paths by local name
	for _, spec := range file.Syntax.Imports {
		imported, name := importOf(spec)
		switch _, inPart := allowedNames[imported]; {
		case inPart && name == ".":
			refuse(spec, "a dot import of %q is not allowed: it hides which names are used", imported)
		case inPart && limited[name] != "" && name != "_":
			refuse(spec, "%s is imported twice", name)
		case inPart:
			limited[name] = imported
		case !allowed(imported):
			refuse(spec, "import %q is not allowed: %s", imported, reason(imported))
		}
	}
	for node := range ast.Preorder(file.Syntax) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body == nil {
				refuse(node, "%s has no body, and assembly is not allowed", node.Name.Name)
			}
		case *ast.SelectorExpr:
			owner, _ := node.X.(*ast.Ident)
			if node.Sel.Name == "UnsafePointer" {
				refuse(node, "%s is not allowed: %s", node.Sel.Name, reason("unsafe"))
			} else if owner != nil && limited[owner.Name] != "" && !allowedName(limited[owner.Name], node.Sel.Name) {
				refuse(node, "%s.%s is not allowed: %s", owner.Name, node.Sel.Name, reason(limited[owner.Name]))
			}
		}
	}
	return problems
}

func importOf(spec *ast.ImportSpec) (imported, name string) {
	imported, _ = strconv.Unquote(spec.Path.Value)
	if spec.Name != nil {
		return imported, spec.Name.Name
	}
	return imported, path.Base(majorVersion.ReplaceAllString(imported, ""))
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// Imports returns the packages that s imports.
func Imports(s *submission.Submission) (paths []string) {
	for _, file := range s.Files {
		for _, spec := range file.Syntax.Imports {
			imported, _ := importOf(spec)
			paths = append(paths, imported)
		}
	}
	return paths
}

// Exits returns the lines, outside main, that can end the process. An exit leaves no stack to read them from.
func Exits(s *submission.Submission) (lines []submission.Problem) {
	for _, file := range s.Files {
		ast.Inspect(file.Syntax, func(node ast.Node) bool {
			call, ok := node.(*ast.SelectorExpr)
			if ok && (call.Sel.Name == "Exit" || strings.HasPrefix(call.Sel.Name, "Fatal")) {
				lines = append(lines, file.At(call.Pos(), ""))
			}
			fn, ok := node.(*ast.FuncDecl)
			return !ok || fn.Name.Name != "main"
		})
	}
	return lines
}
