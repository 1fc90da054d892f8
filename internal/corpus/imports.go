package corpus

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

// importable is the packages that an edit may use, by the names that it calls them.
var importable = map[string]string{
	"atomic": "sync/atomic", "clock": "github.com/benbjohnson/clock", "cmp": "cmp", "context": "context",
	"debug": "runtime/debug", "errors": "errors", "fmt": "fmt", "io": "io", "iter": "iter", "log": "log",
	"math": "math", "net": "net", "oldrand": "math/rand", "os": "os", "rand": "math/rand/v2", "reflect": "reflect",
	"runtime": "runtime", "slices": "slices", "slog": "log/slog", "strings": "strings", "sync": "sync",
	"syscall": "syscall", "time": "time", "unsafe": "unsafe",
}

// withImports replaces the first declaration of a source, which is its imports, with those that it uses.
// A source that does not parse is left as it is, since some tests want one.
func withImports(source string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return source
	}
	var block strings.Builder
	block.WriteString("import (\n")
	for _, name := range packagesUsed(file) {
		imported := importable[name]
		if name == path.Base(imported) {
			fmt.Fprintf(&block, "\t%q\n", imported)
		} else {
			fmt.Fprintf(&block, "\t%s %q\n", name, imported)
		}
	}
	block.WriteString(")")

	old := file.Decls[0]
	return source[:old.Pos()-file.FileStart] + block.String() + source[old.End()-file.FileStart:]
}

// packagesUsed goes by the names that the file does not declare, so a variable called log is no package.
func packagesUsed(file *ast.File) []string {
	var names []string
	for _, ident := range file.Unresolved {
		if importable[ident.Name] != "" {
			names = append(names, ident.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
