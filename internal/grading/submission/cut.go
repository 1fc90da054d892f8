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
