package screen

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"example.com/retrykata/internal/grading/submission"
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
		for _, node := range submission.Pieces(file.Syntax) {
			all = append(all, declaration{node: node, names: submission.NamesOf(node)})
		}
	}
	return all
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
				queue = slices.AppendSeq(queue, maps.Keys(submission.Mentions(node)))
			}
		}
		delete(byName, name)
	}
	return reached
}

// demoIn returns a file's part of the demo, with the imports that only that part uses.
func demoIn(file *submission.File, demo map[ast.Node]bool) []ast.Node {
	var cut []ast.Node
	inDemo := map[string]bool{}
	elsewhere := map[string]bool{}
	for _, node := range submission.Pieces(file.Syntax) {
		if demo[node] {
			cut = append(cut, node)
			maps.Copy(inDemo, submission.Mentions(node))
		} else {
			maps.Copy(elsewhere, submission.Mentions(node))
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
