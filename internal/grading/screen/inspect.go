package screen

import (
	"go/ast"
	"path"
	"regexp"
	"strconv"
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// importOf returns the path that is imported, and the name by which the file knows it.
func importOf(spec *ast.ImportSpec) (imported, name string) {
	imported, _ = strconv.Unquote(spec.Path.Value)
	if spec.Name != nil {
		return imported, spec.Name.Name
	}
	return imported, path.Base(majorVersion.ReplaceAllString(imported, ""))
}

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
			switch node := node.(type) {
			case *ast.FuncDecl:
				return node.Name.Name != "main"
			case *ast.SelectorExpr:
				if node.Sel.Name == "Exit" || strings.HasPrefix(node.Sel.Name, "Fatal") {
					lines = append(lines, file.At(node.Pos(), ""))
				}
			}
			return true
		})
	}
	return lines
}
