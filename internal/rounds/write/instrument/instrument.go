package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"example.com/retrykata/internal/gomod"
	"example.com/retrykata/internal/grading/submission"
)

const (
	prefix    = "_grader"
	recorder  = prefix + "Probe"
	frame     = prefix + "Frame"
	valueCall = ".Value("

	// maxSource is ten times a long answer. Past it, compiling the calls would be felt.
	maxSource = 64 << 10
)

// A Plan is the sites of an answer, and what to insert for them.
type Plan struct {
	Sites     []Site
	inserts   [][]insert   // by file
	functions [][]function // likewise
}

type insert struct {
	offset int
	text   string
}

// New returns the plan for some files, or nil if they are too large or use its names.
func New(files []*submission.File) *Plan {
	size := 0
	for _, file := range files {
		size += len(file.Text)
		if size > maxSource || strings.Contains(file.Text, prefix) {
			return nil
		}
	}
	plan := &Plan{inserts: make([][]insert, len(files))}
	w := &walker{Plan: plan, files: files, scopes: []scope{{}}, function: None, within: None}
	for i := range files {
		w.file = i
		w.declareGlobals()
	}
	for i := range files {
		w.file = i
		w.walkFile()
		plan.functions = append(plan.functions, functionsOf(files[i]))
	}
	return plan
}

// Apply returns the text of a file with the recording calls in it. If that compiles, so does the file.
func (p *Plan) Apply(file int, text []byte) []byte {
	var out []byte
	done := 0
	for _, in := range p.inserts[file] {
		out = append(out, text[done:in.offset]...)
		out = append(out, in.text...)
		done = in.offset
	}
	out = append(out, text[done:]...)
	for _, f := range p.functions[file] {
		out = f.appendCopy(out, text)
	}
	return out
}

// A walker goes through an answer once.
type walker struct {
	*Plan
	files    []*submission.File
	file     int
	scopes   []scope
	function int // the site of the function that it is in
	within   int // the site of the branch that it is in
}

func (w *walker) declareGlobals() {
	for _, node := range submission.Pieces(w.files[w.file].Syntax) {
		for _, spec := range valueSpecs(node) {
			site := w.newSite(Declared, spec.Pos())
			for _, name := range spec.Names {
				w.declare(site, name)
			}
		}
	}
}

func valueSpecs(node ast.Node) (specs []*ast.ValueSpec) {
	switch node := node.(type) {
	case *ast.ValueSpec:
		specs = append(specs, node)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			specs = append(specs, valueSpecs(spec)...)
		}
	}
	return specs
}

func (w *walker) walkFile() {
	syntax := w.files[w.file].Syntax
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			w.walkFunction(fn.Name.Name, fn.Recv, fn.Type, fn.Body)
		}
		for _, spec := range valueSpecs(decl) {
			if global, named := w.lookUp(spec.Names[0].Name); named {
				w.read(global.Site, spec.Values...)
			}
		}
	}
	if len(w.inserts[w.file]) > 0 {
		w.insert(syntax.Name.End(), "; import %s %q", recorder, gomod.Path+"/grader/probe")
	}
	slices.SortStableFunc(w.inserts[w.file], func(a, b insert) int { return a.offset - b.offset })
}

func (w *walker) walkFunction(name string, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) {
	outerFunction := w.function
	outerBranch := w.within
	w.within = None
	site := w.newSite(Function, signature.Pos())
	w.function = site
	w.Sites[site].Function = name
	defer w.openScope()()
	for _, list := range []*ast.FieldList{receiver, signature.Params, signature.Results} {
		if list == nil {
			continue
		}
		for _, parameter := range list.List {
			for _, name := range parameter.Names {
				w.declare(site, name)
				if list == signature.Params && hasShortForm(parameter.Type) {
					w.show(site, name)
				}
			}
		}
	}
	w.insert(body.Lbrace+1, "%s := %s.Enter(%d);", frame, recorder, site)
	w.insert(body.Lbrace+1, "if %[1]s != nil { defer %[1]s%[2]s.Leave() };", frame, w.values(site))
	w.walkList(body.List)
	w.function = outerFunction
	w.within = outerBranch
}

// hasShortForm rules out the commonest types whose values a replay cannot show, and that would only slow the compiler.
func hasShortForm(parameter ast.Expr) bool {
	_, isFunction := parameter.(*ast.FuncType)
	return !isFunction && pathOf(parameter) != "context.Context" && pathOf(parameter) != "Policy"
}

func (w *walker) newSite(kind Kind, pos token.Pos) int {
	line := w.files[w.file].At(pos, "").Line
	w.Sites = append(w.Sites, Site{Kind: kind, File: w.file, Line: line, Within: w.within})
	return len(w.Sites) - 1
}

func (w *walker) insert(pos token.Pos, format string, args ...any) {
	offset := w.files[w.file].Offset(pos)
	w.inserts[w.file] = append(w.inserts[w.file], insert{offset, fmt.Sprintf(format, args...)})
}

// The calls that can be inserted.

func (w *walker) reach(site int) string  { return fmt.Sprintf(".Reach(%d)", site) }
func (w *walker) assign(site int) string { return fmt.Sprintf(".Assign(%d)%s", site, w.values(site)) }
func (w *walker) take(site int) string   { return fmt.Sprintf(".Take(%d)", site) }

func (w *walker) values(site int) (calls string) {
	for _, name := range w.Sites[site].Shown {
		calls += valueCall + name + ")"
	}
	return calls
}

// The places to insert them.

func (w *walker) before(pos token.Pos, calls string) { w.insert(pos, "%s;", statement(calls)) }
func (w *walker) after(pos token.Pos, calls string)  { w.insert(pos, "; %s", statement(calls)) }

// statement tests the frame only where values are read, which the race detector would see.
// Each test slows the compiler.
func statement(calls string) string {
	if strings.Contains(calls, valueCall) {
		return fmt.Sprintf("if %[1]s != nil { %[1]s%[2]s }", frame, calls)
	}
	return frame + calls
}

// inCondition adds a test that always holds. It is untyped, so it fits any kind of bool.
func (w *walker) inCondition(condition ast.Expr, calls string) {
	w.insert(condition.Pos(), "(%[1]s == nil || %[1]s%[2]s != nil) && (", frame, calls)
	w.insert(condition.End(), ")")
}
