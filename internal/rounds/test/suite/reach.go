package suite

import (
	"go/ast"
	"regexp"
	"slices"

	"example.com/retrykata/internal/grading/submission"
)

// leadingTo returns the top-level names whose declarations have a trait, or name one that does, however
// indirectly. It goes by names alone, so it may return too many. A method counts as a part of its type.
func leadingTo(s *submission.Submission, has func(*submission.File, ast.Node) bool) map[string]bool {
	usedBy := map[string][]string{}
	declaredWith := map[string][]string{}
	var queue []string
	for _, file := range s.Files {
		for _, piece := range submission.Pieces(file.Syntax) {
			names := submission.NamesOf(piece)
			if len(names) == 0 {
				continue
			}
			declaredWith[names[0]] = append(declaredWith[names[0]], names[1:]...)
			for node := range ast.Preorder(piece) {
				ident, isName := node.(*ast.Ident)
				if isName && ident.Name != "_" {
					usedBy[ident.Name] = append(usedBy[ident.Name], names[0])
				}
				if has(file, node) {
					queue = append(queue, names[0])
				}
			}
		}
	}
	leading := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if !leading[name] {
			leading[name] = true
			queue = append(queue, usedBy[name]...)
			queue = append(queue, declaredWith[name]...)
		}
	}
	return leading
}

// uses reports whether node may be a use of one of some packages.
func uses(file *submission.File, node ast.Node, packages ...string) bool {
	ident, isName := node.(*ast.Ident)
	return isName && slices.ContainsFunc(packages, func(imported string) bool {
		name := file.ImportName(imported)
		return name == ident.Name || name == "."
	})
}

func makesBubble(file *submission.File, node ast.Node) bool {
	return uses(file, node, "testing/synctest")
}

var (
	failingMethod = regexp.MustCompile(`^(Errorf|Fatalf?|Fail|FailNow|Panic(f|ln)?)$`)
	checkers      = []string{
		"github.com/stretchr/testify/assert",
		"github.com/stretchr/testify/require",
		"github.com/stretchr/testify/suite",
		"go.uber.org/goleak",
	}
)

// asserts reports whether node is a means to fail a test on purpose.
func asserts(file *submission.File, node ast.Node) bool {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		return failingMethod.MatchString(node.Sel.Name) && !Selects(node, file.ImportName("fmt"), "Errorf")
	case *ast.CallExpr:
		method, isMethod := node.Fun.(*ast.SelectorExpr)
		return isMethod && method.Sel.Name == "Error" && len(node.Args) > 0
	}
	return uses(file, node, checkers...)
}
