package screen

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"example.com/retrykata/cmd/grade/internal/submission"
)

// WithoutDemo returns the source to screen and build. That is s itself, unless
// the screen would refuse it: then its demo is cut out, which is main and the
// declarations and imports that only main leads to. The grader never calls
// main, and what is cut out cannot run by any other way either.
func WithoutDemo(s *submission.Submission) *submission.Submission {
	if !s.Declares("main") || Check(s) == nil {
		return s
	}
	demo := demoOf(declarations(s))
	trimmed := *s
	trimmed.Files = nil
	for _, file := range s.Files {
		trimmed.Files = append(trimmed.Files, file.Without(demoIn(file, demo)))
	}
	return &trimmed
}

// A declaration is a piece of a package that can be cut out whole.
type declaration struct {
	node  ast.Node
	names []string // that it declares; a method goes by its type's name
}

func declarations(s *submission.Submission) []declaration {
	var all []declaration
	for _, file := range s.Files {
		for _, node := range pieces(file) {
			all = append(all, declaration{node: node, names: submission.NamesOf(node)})
		}
	}
	return all
}

// pieces splits a file's top level, imports aside. Constants stay in their group, where they may count on iota.
func pieces(file *submission.File) []ast.Node {
	var nodes []ast.Node
	for _, decl := range file.Syntax.Decls {
		group, isGroup := decl.(*ast.GenDecl)
		switch {
		case isGroup && group.Tok == token.IMPORT:
		case isGroup && group.Tok != token.CONST && group.Lparen.IsValid():
			for _, spec := range group.Specs {
				nodes = append(nodes, spec)
			}
		default:
			nodes = append(nodes, decl)
		}
	}
	return nodes
}

// demoOf returns the declarations that main leads to and nothing else does.
func demoOf(all []declaration) map[ast.Node]bool {
	demo := reachable(all, []string{"main"})
	roots := []string{"Do", "Wrap", "Policy", "init", "_"}
	for _, d := range all {
		if !demo[d.node] {
			roots = append(roots, d.names...)
		}
	}
	for node := range reachable(all, roots) {
		delete(demo, node)
	}
	return demo
}

// reachable goes by names alone, so a local variable can keep its namesake in, but nothing needed is left out.
func reachable(all []declaration, from []string) map[ast.Node]bool {
	byName := map[string][]ast.Node{}
	for _, d := range all {
		for _, name := range d.names {
			byName[name] = append(byName[name], d.node)
		}
	}
	reached := map[ast.Node]bool{}
	queue := slices.Clone(from)
	for len(queue) > 0 {
		name := queue[0]
		queue = queue[1:]
		for _, node := range byName[name] {
			if !reached[node] {
				reached[node] = true
				queue = slices.AppendSeq(queue, maps.Keys(mentions(node)))
			}
		}
		delete(byName, name)
	}
	return reached
}

// mentions returns the names in node that may stand for a package or a top-level declaration.
func mentions(node ast.Node) map[string]bool {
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

// demoIn returns a file's part of the demo, with the imports that only that part uses.
func demoIn(file *submission.File, demo map[ast.Node]bool) []ast.Node {
	var cut []ast.Node
	inDemo := map[string]bool{}
	elsewhere := map[string]bool{}
	for _, node := range pieces(file) {
		if demo[node] {
			cut = append(cut, node)
			maps.Copy(inDemo, mentions(node))
		} else {
			maps.Copy(elsewhere, mentions(node))
		}
	}
	for _, decl := range file.Syntax.Decls {
		group, isGroup := decl.(*ast.GenDecl)
		if !isGroup || group.Tok != token.IMPORT {
			continue
		}
		for _, spec := range group.Specs {
			_, name := importOf(spec.(*ast.ImportSpec))
			switch {
			case !inDemo[name] || elsewhere[name]:
			case group.Lparen.IsValid():
				cut = append(cut, spec)
			default:
				cut = append(cut, group)
			}
		}
	}
	return cut
}
