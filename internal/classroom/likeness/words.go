package likeness

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/submission"
)

// A word is a token of the source.
type word struct {
	token    token.Token
	text     string
	offset   int
	own      string // for a name that the author chose: the same wherever it means the same thing
	imported string // for a package's name: its path
}

// A piece is a top-level declaration, without its comments.
type piece struct {
	node  ast.Node
	text  string // of its whole file
	words []word
	shape string // its spelling on its own, which orders the pieces that one name leads to

	keyword string // "var ", "const " or "type ", for a spec taken from its group
}

// A code is a package, cut into pieces.
type code struct {
	set      *token.FileSet
	pieces   []piece
	topLevel map[string]bool
	members  map[string]bool // the author's fields and methods
}

// given are the names that the kata or the standard library dictates.
var given = func() map[string]bool {
	names := strings.Fields("Do Wrap Policy main init _ Error Unwrap Is As String")
	for _, field := range scenario.Fields() {
		names = append(names, field.Name)
	}
	return setOf(names)
}()

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// largest is many times any real answer, and bounds the memory that its words take.
const largest = 64 << 10

func parse(texts []string) (*code, error) {
	if len(strings.Join(texts, "")) > largest {
		return nil, errors.New("the code is too large to look into")
	}
	c := &code{set: token.NewFileSet(), topLevel: map[string]bool{}, members: map[string]bool{}}
	var files []*ast.File
	for _, text := range texts {
		file, err := parser.ParseFile(c.set, "", text, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		c.noteDeclarations(file)
	}
	for i, file := range files {
		imports := importsOf(file)
		keywords := keywordsOf(file)
		for _, node := range submission.Pieces(file) {
			words := c.wordsOf(node, texts[i], imports)
			c.pieces = append(c.pieces, piece{node: node, text: texts[i], words: words, keyword: keywords[node]})
		}
	}
	return c, nil
}

func keywordsOf(file *ast.File) map[ast.Node]string {
	keywords := map[ast.Node]string{}
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				keywords[spec] = group.Tok.String() + " "
			}
		}
	}
	return keywords
}

func (c *code) noteDeclarations(file *ast.File) {
	for _, node := range submission.Pieces(file) {
		for _, name := range submission.NamesOf(node) {
			c.topLevel[name] = true
		}
	}
	for node := range ast.Preorder(file) {
		var fields []*ast.Field
		switch node := node.(type) {
		case *ast.StructType:
			fields = node.Fields.List
		case *ast.InterfaceType:
			fields = node.Methods.List
		case *ast.FuncDecl:
			if node.Recv != nil {
				c.members[node.Name.Name] = true
			}
		}
		for _, field := range fields {
			for _, name := range field.Names {
				c.members[name.Name] = true
			}
		}
	}
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

func packageName(imported string) string {
	return path.Base(majorVersion.ReplaceAllString(imported, ""))
}

// importsOf returns the paths of a file's imports, by the names that it knows them by.
func importsOf(file *ast.File) map[string]string {
	paths := map[string]string{}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // it has parsed
		name := packageName(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		paths[name] = imported
	}
	return paths
}

func (c *code) wordsOf(node ast.Node, text string, imports map[string]string) []word {
	file := c.set.File(node.Pos())
	names := map[int]word{}
	for name, meaning := range c.meanings(node, imports) {
		names[file.Offset(name.Pos())] = meaning
	}

	start := file.Offset(node.Pos())
	source := []byte(text[start:file.Offset(node.End())])
	part := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(part, source, nil, 0)
	var words []word
	for {
		pos, kind, literal := tokens.Scan()
		if kind == token.EOF {
			return words
		}
		w := names[start+part.Offset(pos)]
		w.token = kind
		w.text = cmp.Or(literal, kind.String())
		w.offset = start + part.Offset(pos)
		words = append(words, w)
	}
}

// meanings says what each name in a declaration stands for. It relies on the
// parser's scopes, as checking types would need the imports and has no bound on its time.
func (c *code) meanings(declaration ast.Node, imports map[string]string) map[*ast.Ident]word {
	meanings := map[*ast.Ident]word{}
	member := func(name *ast.Ident) {
		meanings[name] = word{}
		if c.members[name.Name] && !given[name.Name] {
			meanings[name] = word{own: "." + name.Name}
		}
	}
	fields := func(list *ast.FieldList) {
		for _, field := range list.List {
			for _, name := range field.Names {
				member(name)
			}
		}
	}
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			member(node.Sel)
			owner, isName := node.X.(*ast.Ident)
			if isName && owner.Obj == nil && imports[owner.Name] != "" {
				meanings[owner] = word{imported: imports[owner.Name]}
				meanings[node.Sel] = word{}
			}
		case *ast.KeyValueExpr:
			if key, ok := node.Key.(*ast.Ident); ok && c.members[key.Name] {
				member(key)
			}
		case *ast.StructType:
			fields(node.Fields)
		case *ast.InterfaceType:
			fields(node.Methods)
		case *ast.FuncDecl:
			if node.Recv != nil {
				member(node.Name)
			}
		case *ast.Ident:
			if _, known := meanings[node]; !known {
				meanings[node] = word{own: c.identity(node, declaration)}
			}
		}
	}
	return meanings
}

// identity is empty for a name that the author did not choose.
func (c *code) identity(name *ast.Ident, declaration ast.Node) string {
	if name.Name == "_" {
		return ""
	}
	if name.Obj != nil {
		at := name.Obj.Pos()
		inside := declaration.Pos() <= at && at < declaration.End()
		if inside && !declares(declaration, name) {
			return fmt.Sprint(at)
		}
	}
	switch {
	case given[name.Name]:
		return ""
	case c.topLevel[name.Name]:
		return name.Name
	case name.Obj == nil && doc.IsPredeclared(name.Name):
		return ""
	}
	return fmt.Sprint(declaration.Pos(), name.Name) // a receiver's type parameter, which the parser leaves out
}

// declares reports whether name stands for the top-level declaration itself, rather than for something inside it.
func declares(declaration ast.Node, name *ast.Ident) bool {
	owner, _ := name.Obj.Decl.(ast.Node)
	if group, ok := declaration.(*ast.GenDecl); ok {
		return slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool { return spec == owner })
	}
	return owner == declaration
}
