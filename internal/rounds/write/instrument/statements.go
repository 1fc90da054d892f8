package instrument

import (
	"go/ast"
	"go/token"
	"slices"
)

func (w *walker) walkList(list []ast.Stmt) {
	for _, statement := range list {
		w.walk(statement, statement.Pos())
	}
}

// walk handles a statement. start is where a call can be put before it.
func (w *walker) walk(statement ast.Stmt, start token.Pos) {
	switch s := statement.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		defer w.openScope()()
		w.walkList(s.List)
	case *ast.LabeledStmt:
		w.walkLabelled(s, start)
	case *ast.IfStmt:
		w.walkIf(s, start)
	case *ast.ForStmt:
		w.walkFor(s, start)
	case *ast.RangeStmt:
		w.walkRange(s, start)
	case *ast.SwitchStmt:
		w.walkSwitch(s, start)
	case *ast.TypeSwitchStmt:
		w.walkTypeSwitch(s, start)
	case *ast.SelectStmt:
		w.walkSelect(s, start)
	default:
		site := w.begin(Plain, s, start)
		w.simple(site, s)
		_, returns := s.(*ast.ReturnStmt)
		if !returns && len(w.Sites[site].Shown) > 0 {
			w.after(s.End(), w.assign(site))
		}
	}
}

func (w *walker) begin(kind Kind, s ast.Stmt, start token.Pos) int {
	site := w.newSite(kind, s.Pos())
	w.before(start, w.reach(site))
	return site
}

// walkLabelled keeps a label on what break and continue need it for. Elsewhere it goes to the inserted call.
func (w *walker) walkLabelled(s *ast.LabeledStmt, start token.Pos) {
	switch s.Stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		w.walk(s.Stmt, start)
	default:
		w.walk(s.Stmt, s.Stmt.Pos())
	}
}

// under walks the code that a site decides on.
func (w *walker) under(site int, list ...ast.Stmt) {
	defer w.openScope()()
	outer := w.within
	w.within = site
	w.walkList(list)
	w.within = outer
}

func (w *walker) walkIf(s *ast.IfStmt, start token.Pos) {
	defer w.openScope()()
	site := w.begin(Condition, s, start)
	w.simple(site, s.Init)
	if len(w.Sites[site].Shown) > 0 {
		w.inCondition(s.Cond, w.assign(site))
	}
	w.read(site, s.Cond)
	w.before(s.Body.Lbrace+1, w.take(site))
	w.under(site, s.Body)
	if s.Else != nil {
		w.insert(s.Else.Pos(), "{") // makes room for a call before an else-if
		w.under(site, s.Else)
		w.insert(s.Else.End(), "}")
	}
}

func (w *walker) walkFor(s *ast.ForStmt, start token.Pos) {
	defer w.openScope()()
	site := w.begin(Loop, s, start)
	w.simple(site, s.Init)
	w.simple(site, s.Post)
	if s.Cond != nil {
		w.inCondition(s.Cond, w.reach(site))
		w.read(site, s.Cond)
	}
	w.before(s.Body.Lbrace+1, w.take(site)+w.assign(site))
	w.under(site, s.Body)
}

func (w *walker) walkRange(s *ast.RangeStmt, start token.Pos) {
	defer w.openScope()()
	site := w.begin(Loop, s, start)
	w.read(site, s.X)
	for _, target := range []ast.Expr{s.Key, s.Value} {
		if target != nil {
			w.write(site, target, s.Tok)
		}
	}
	w.before(s.Body.Lbrace+1, w.take(site)+w.assign(site))
	w.under(site, s.Body)
	w.after(s.End(), w.reach(site))
}

func (w *walker) walkSwitch(s *ast.SwitchStmt, start token.Pos) {
	defer w.openScope()()
	head := w.begin(Choice, s, start)
	w.simple(head, s.Init)
	w.read(head, s.Tag)
	for _, each := range s.Body.List {
		clause := each.(*ast.CaseClause)
		site := w.newCase(head, clause)
		if s.Tag == nil && len(clause.List) > 0 {
			w.Sites[site].Kind = Condition
			w.inCondition(clause.List[0], w.reach(site))
		}
		w.read(site, clause.List...)
		w.before(clause.Colon+1, w.take(site))
		w.under(site, clause.Body...)
	}
}

func (w *walker) walkTypeSwitch(s *ast.TypeSwitchStmt, start token.Pos) {
	defer w.openScope()()
	head := w.begin(Choice, s, start)
	w.simple(head, s.Init)
	w.simple(head, s.Assign)
	for _, each := range s.Body.List {
		clause := each.(*ast.CaseClause)
		site := w.newCase(head, clause)
		w.before(clause.Colon+1, w.take(site))
		w.under(site, clause.Body...)
	}
}

func (w *walker) walkSelect(s *ast.SelectStmt, start token.Pos) {
	head := w.begin(Choice, s, start)
	w.Sites[head].Blocks = true
	for _, each := range s.Body.List {
		clause := each.(*ast.CommClause)
		closeScope := w.openScope()
		site := w.newCase(head, clause)
		w.simple(site, clause.Comm)
		if clause.Comm == nil {
			w.Sites[head].Blocks = false
		}
		w.Sites[site].Blocks = false // the select does
		add(&w.Sites[head].Reads, w.Sites[site].Reads...)
		add(&w.Sites[head].Words, w.Sites[site].Words...)
		w.before(clause.Colon+1, w.take(site)+w.assign(site))
		w.under(site, clause.Body...)
		closeScope()
	}
}

func (w *walker) newCase(head int, clause ast.Stmt) int {
	site := w.newSite(Case, clause.Pos())
	w.Sites[site].Within = head
	return site
}

// simple notes what a statement with no body reads and writes. It may be nil.
func (w *walker) simple(site int, statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		w.read(site, s.Rhs...)
		w.Sites[site].Forwards = isOneCall(s.Rhs)
		for _, target := range s.Lhs {
			w.write(site, target, s.Tok)
		}
	case *ast.IncDecStmt:
		w.write(site, s.X, s.Tok)
	case *ast.DeclStmt:
		w.localDeclaration(site, s.Decl.(*ast.GenDecl))
	case *ast.SendStmt:
		w.read(site, s.Value)
		w.alter(site, s.Chan)
	case *ast.ExprStmt:
		w.read(site, s.X)
		w.effects(site, s.X)
	case *ast.DeferStmt:
		w.read(site, s.Call)
	case *ast.GoStmt:
		w.read(site, s.Call)
		w.Sites[site].Kind = Go
		w.Sites[site].Function = w.nameOf(s.Call.Fun)
	case *ast.BranchStmt:
		w.jump(site)
	case *ast.ReturnStmt:
		w.returns(site, s)
	}
}

func (w *walker) localDeclaration(site int, decl *ast.GenDecl) {
	for _, spec := range valueSpecs(decl) {
		w.read(site, spec.Values...)
		w.Sites[site].Bare = len(spec.Values) == 0
		for _, name := range spec.Names {
			w.declare(site, name)
			if decl.Tok == token.VAR {
				w.show(site, name)
			}
		}
	}
}

func (w *walker) returns(site int, s *ast.ReturnStmt) {
	w.read(site, s.Results...)
	w.jump(site)
	w.Sites[site].Kind = Return
	w.Sites[site].Forwards = isOneCall(s.Results)
	if len(s.Results) == 0 { // it reads the named results, which are among these
		w.Sites[site].Reads = slices.Clone(w.Sites[w.function].Writes)
	}
}

// isOneCall holds for f(x) and p.f(x), and not for f(x).Round(y).
func isOneCall(values []ast.Expr) bool {
	if len(values) != 1 {
		return false
	}
	call, isCall := values[0].(*ast.CallExpr)
	if !isCall {
		return false
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	return !isMethod || pathOf(method) != ""
}

// jump marks a site, and the branches around it, as able to skip what follows.
func (w *walker) jump(site int) {
	for ; site != None; site = w.Sites[site].Within {
		w.Sites[site].Jumps = true
	}
}
