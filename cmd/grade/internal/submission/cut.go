package submission

import (
	"go/ast"
	"strings"
)

// Without returns a copy of the file with blanks in place of some declarations
// or specs. Lines keep their numbers. If the rest does not parse, it returns f.
func (f *File) Without(nodes []ast.Node) *File {
	text := []byte(f.Text)
	for _, node := range nodes {
		end := f.Offset(node.End())
		after := strings.TrimLeft(f.Text[end:], " \t")
		if strings.HasPrefix(after, ";") {
			end = len(f.Text) - len(after) + 1
		}
		for i := f.Offset(node.Pos()); i < end; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	rest := parseText(f.Name, string(text))
	if len(rest.errors) > 0 {
		return f
	}
	return rest
}

// NamesOf returns the names that a top-level declaration or spec declares. For a method, that is its type's name.
func NamesOf(node ast.Node) []string {
	var names []string
	switch node := node.(type) {
	case *ast.FuncDecl:
		names = append(names, ownerOf(node))
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			names = append(names, NamesOf(spec)...)
		}
	case *ast.TypeSpec:
		names = append(names, node.Name.Name)
	case *ast.ValueSpec:
		for _, name := range node.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

func ownerOf(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	for node := range ast.Preorder(fn.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return fn.Name.Name
}
