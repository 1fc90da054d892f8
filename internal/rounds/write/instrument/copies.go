package instrument

import (
	"fmt"
	"go/ast"

	"example.com/retrykata/internal/grading/submission"
)

// A recorded variable counts as used, which would hide "declared and not used". So each function
// stands once more at the end of its file, untouched and named _. The compiler checks such a
// function, and makes no code for it.

// A function is where the parts of one are in its file, as offsets.
type function struct {
	start, end         int
	nameStart, nameEnd int // the same for a literal
}

// functionsOf returns the functions of a file that are not inside another.
func functionsOf(file *submission.File) (functions []function) {
	ast.Inspect(file.Syntax, func(node ast.Node) bool {
		var f function
		switch node := node.(type) {
		case *ast.FuncDecl:
			f.nameStart = file.Offset(node.Name.Pos())
			f.nameEnd = file.Offset(node.Name.End())
		case *ast.FuncLit:
			f.nameStart = file.Offset(node.Pos()) + len("func")
			f.nameEnd = f.nameStart
		case *ast.TypeSpec:
			return false // nothing is recorded there
		default:
			return true
		}
		f.start = file.Offset(node.Pos())
		f.end = file.Offset(node.End())
		functions = append(functions, f)
		return false
	})
	return functions
}

// appendCopy appends the function, as it is in text but for its name.
func (f function) appendCopy(out, text []byte) []byte {
	return fmt.Appendf(out, "\n%s _%s", text[f.start:f.nameStart], text[f.nameEnd:f.end])
}
