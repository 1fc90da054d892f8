package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"slices"

	"example.com/retrykata/grader/scenario"
)

type scope map[string]Variable

// openScope returns what closes it.
func (w *walker) openScope() func() {
	w.scopes = append(w.scopes, scope{})
	return func() { w.scopes = w.scopes[:len(w.scopes)-1] }
}

func (w *walker) lookUp(name string) (Variable, bool) {
	for _, names := range slices.Backward(w.scopes) {
		if variable, found := names[name]; found {
			return variable, true
		}
	}
	return Variable{}, false
}

// declare sets a variable in the innermost scope, which as with := may have it already.
func (w *walker) declare(site int, name *ast.Ident) {
	if name.Name == "_" {
		return
	}
	names := w.scopes[len(w.scopes)-1]
	if _, known := names[name.Name]; !known {
		names[name.Name] = Variable{Name: name.Name, Site: site, Function: w.function}
	}
	w.set(site, names[name.Name])
}

func (w *walker) set(site int, variable Variable) {
	add(&w.Sites[site].Writes, variable)
	for branch := w.Sites[site].Within; branch != None; branch = w.Sites[branch].Within {
		add(&w.Sites[branch].MayWrite, variable)
	}
}

// show has a variable's value recorded, if reading it again can have no effect.
func (w *walker) show(site int, target ast.Expr) {
	name := pathOf(target)
	if name != "" {
		add(&w.Sites[site].Shown, name)
	}
}

// pathOf returns a name such as p.Delay, or "" for any other expression.
func pathOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		if e.Name != "_" {
			return e.Name
		}
	case *ast.SelectorExpr:
		if owner := pathOf(e.X); owner != "" {
			return owner + "." + e.Sel.Name
		}
	}
	return ""
}

// variableIn returns the variable or field that an expression is, or is an element of.
func (w *walker) variableIn(e ast.Expr) (Variable, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return w.lookUp(e.Name)
	case *ast.SelectorExpr:
		return field(e.Sel.Name), true
	case *ast.IndexExpr:
		return w.variableIn(e.X)
	case *ast.StarExpr:
		return w.variableIn(e.X)
	}
	return Variable{}, false
}

func (w *walker) write(site int, target ast.Expr, how token.Token) {
	if name, plain := target.(*ast.Ident); plain && how == token.DEFINE {
		w.declare(site, name)
		w.show(site, name)
		return
	}
	if pathOf(target) == "" {
		w.alter(site, target)
		return
	}
	if how != token.ASSIGN {
		w.read(site, target)
		w.Sites[site].Computes = true
	}
	if selector, isField := target.(*ast.SelectorExpr); isField {
		add(&w.Sites[site].Words, selector.Sel.Name)
	}
	if variable, found := w.variableIn(target); found {
		w.set(site, variable)
	}
	w.show(site, target)
}

func (w *walker) alter(site int, target ast.Expr) {
	w.read(site, target)
	if variable, found := w.variableIn(target); found {
		add(&w.Sites[site].Alters, variable)
	}
}

// effects notes what a call may do that is made only for its effect.
func (w *walker) effects(site int, e ast.Expr) {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return
	}
	if pathOf(call.Fun) == "panic" {
		w.jump(site)
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || InPolicy(method.Sel.Name) {
		return
	}
	if receiver, found := w.variableIn(method.X); found && receiver != field("Clock") {
		add(&w.Sites[site].Alters, receiver)
	}
}

// InPolicy reports whether the statement gives Policy a field of this name.
func InPolicy(name string) bool {
	_, found := reflect.TypeFor[scenario.Policy]().FieldByName(name)
	return found
}

// read notes what expressions use, and walks the functions in them. Any may be nil.
func (w *walker) read(site int, expressions ...ast.Expr) {
	for _, e := range expressions {
		if e != nil {
			ast.Inspect(e, func(node ast.Node) bool { return w.readNode(site, node) })
		}
	}
}

// readNode reports whether the node's children are still to be read.
func (w *walker) readNode(site int, node ast.Node) bool {
	s := &w.Sites[site]
	switch node := node.(type) {
	case *ast.FuncLit:
		w.walkFunction(w.nameOf(node), nil, node.Type, node.Body)
		return false
	case *ast.Ident:
		if variable, found := w.lookUp(node.Name); found {
			add(&s.Reads, variable)
		} else {
			add(&s.Words, node.Name)
		}
	case *ast.BinaryExpr:
		s.Computes = s.Computes || node.Op.Precedence() >= token.ADD.Precedence()
	case *ast.CallExpr:
		s.Computes = s.Computes || slices.Contains([]string{"min", "max"}, pathOf(node.Fun))
	case *ast.UnaryExpr:
		s.Blocks = s.Blocks || node.Op == token.ARROW
	case *ast.KeyValueExpr:
		if key, named := node.Key.(*ast.Ident); named {
			w.set(site, field(key.Name))
			w.read(site, node.Value)
			return false
		}
	case *ast.SelectorExpr:
		w.readSelector(site, node)
		return false
	}
	return true
}

func (w *walker) readSelector(site int, selector *ast.SelectorExpr) {
	s := &w.Sites[site]
	name := selector.Sel.Name
	add(&s.Words, name)
	s.Blocks = s.Blocks || name == "Sleep"
	owner, simple := selector.X.(*ast.Ident)
	if simple {
		holder, isVariable := w.lookUp(owner.Name)
		if !isVariable {
			add(&s.Words, owner.Name, pathOf(selector))
			return
		}
		if InPolicy(name) {
			add(&s.Reads, field(name))
			add(&s.Holders, holder)
			return
		}
	}
	add(&s.Reads, field(name))
	w.read(site, selector.X)
}

// nameOf names the function that an expression stands for. A literal goes by its place.
func (w *walker) nameOf(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return fmt.Sprint(w.file, ":", e.Pos())
}
