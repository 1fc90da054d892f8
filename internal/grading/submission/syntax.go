package submission

import (
	"go/ast"
	"go/token"
	"slices"
)

// Pieces splits a file's top level, imports aside, into the declarations and specs that can each stand alone.
func Pieces(syntax *ast.File) []ast.Node {
	var nodes []ast.Node
	for _, decl := range syntax.Decls {
		group, isGroup := decl.(*ast.GenDecl)
		switch {
		case isGroup && group.Tok == token.IMPORT:
		case isGroup && group.Lparen.IsValid() && !countsOnOrder(group):
			for _, spec := range group.Specs {
				nodes = append(nodes, spec)
			}
		default:
			nodes = append(nodes, decl)
		}
	}
	return nodes
}

func countsOnOrder(group *ast.GenDecl) bool {
	return group.Tok == token.CONST && slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
		return len(spec.(*ast.ValueSpec).Values) == 0 || Mentions(spec)["iota"]
	})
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

// Mentions returns the names in node that may stand for a package or a top-level declaration.
func Mentions(node ast.Node) map[string]bool {
	names := map[string]bool{}
	members := map[*ast.Ident]bool{}
	for inner := range ast.Preorder(node) {
		switch inner := inner.(type) {
		case *ast.SelectorExpr:
			members[inner.Sel] = true
		case *ast.Field:
			for _, name := range inner.Names {
				members[name] = true
			}
		case *ast.Ident:
			if !members[inner] && inner.Name != "_" {
				names[inner.Name] = true
			}
		}
	}
	return names
}

func topLevel(syntax *ast.File) map[string]token.Pos {
	declared := map[string]token.Pos{}
	var names []*ast.Ident
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name)
			} else {
				declared[ownerOf(decl)+"."+decl.Name.Name] = decl.Name.Pos()
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	for _, name := range names {
		if name.Name != "_" && name.Name != "init" {
			declared[name.Name] = name.Pos()
		}
	}
	return declared
}
