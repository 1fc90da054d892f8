// Package screen refuses source that could reach outside its own process. It
// has no say in the score.
package screen

import (
	"fmt"
	"go/ast"
	"regexp"

	"example.com/retrykata/internal/grading/submission"
)

// Check returns a *submission.Fault if anything in s is not allowed.
func Check(s *submission.Submission) error {
	return screenFiles(s, func(f *screening) { f.check(allowed) })
}

// screenFiles puts each file through check, and returns a Fault if that refused anything.
func screenFiles(s *submission.Submission, check func(*screening)) error {
	var problems []submission.Problem
	for _, file := range s.Files {
		f := &screening{file: file}
		check(f)
		problems = append(problems, f.problems...)
	}
	if len(problems) == 0 {
		return nil
	}
	return &submission.Fault{Refused: true, Problems: problems}
}

// A screening is a file, and what has been refused in it so far.
type screening struct {
	file     *submission.File
	problems []submission.Problem
}

func (f *screening) note(node ast.Node, message string) {
	const mostProblems = 10
	if len(f.problems) < mostProblems {
		f.problems = append(f.problems, f.file.At(node.Pos(), message))
	}
}

func (f *screening) refuse(node ast.Node, what, why string) {
	f.note(node, what+" is not allowed: "+why)
}

func (f *screening) refuseDotImport(spec *ast.ImportSpec, imported string) {
	f.refuse(spec, fmt.Sprintf("a dot import of %q", imported), "it hides which names are used")
}

// check applies what holds for answers and tests alike. whole says which packages may be used whole.
func (f *screening) check(whole func(imported string) bool) {
	f.checkDirectives()
	limited := f.checkImports(whole)
	f.checkCode(limited)
}

var directive = regexp.MustCompile(`^//(go:(linkname\w*|embed|cgo_\w+|norace|wasm\w+))\b`)

func (f *screening) checkDirectives() {
	for _, group := range f.file.Syntax.Comments {
		for _, comment := range group.List {
			if found := directive.FindStringSubmatch(comment.Text); found != nil {
				f.refuse(comment, found[1], "it gets round the grader's checks")
			}
		}
	}
}

// checkImports returns the imports that may be used only in part, by their names in the file.
func (f *screening) checkImports(whole func(imported string) bool) map[string]string {
	limited := map[string]string{}
	for _, spec := range f.file.Syntax.Imports {
		imported, name := importOf(spec)
		_, inPart := allowedNames[imported]
		switch {
		case inPart && name == ".":
			f.refuseDotImport(spec, imported)
		case inPart && limited[name] != "" && name != "_":
			f.note(spec, name+" is imported twice")
		case inPart:
			limited[name] = imported
		case !whole(imported):
			f.refuse(spec, fmt.Sprintf("import %q", imported), reason(imported))
		}
	}
	return limited
}

func (f *screening) checkCode(limited map[string]string) {
	for node := range ast.Preorder(f.file.Syntax) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body == nil {
				f.note(node, node.Name.Name+" has no body, and assembly is not allowed")
			}
		case *ast.SelectorExpr:
			owner := ownerOf(node)
			name := node.Sel.Name
			switch imported := limited[owner]; {
			case name == "UnsafePointer":
				f.refuse(node, name, reason("unsafe"))
			case imported != "" && !allowedName(imported, name):
				f.refuse(node, owner+"."+name, reason(imported))
			}
		}
	}
}

// ownerOf returns the name before the dot, or "" if more than a name stands there.
func ownerOf(selector *ast.SelectorExpr) string {
	if owner, isName := selector.X.(*ast.Ident); isName {
		return owner.Name
	}
	return ""
}
