package submission

import (
	"errors"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
)

// assemble returns the named file, and those beside it that it needs.
func (s *survey) assemble(name string) ([]*File, error) {
	data, err := s.read(name)
	if err != nil {
		return nil, err
	}
	answer := newAssembly(parse(name, data))
	spare, err := s.beside(name, maxSource-len(data))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(spare, func(a, b *File) int { return answer.distance(a) - answer.distance(b) })
	for { // each file that is added may need another
		i := slices.IndexFunc(spare, answer.needs)
		if i < 0 {
			break
		}
		answer.add(spare[i])
		spare = slices.Delete(spare, i, i+1)
	}
	for _, file := range spare {
		if clash := answer.clash(file); clash != "" && s.reasons[file.Name] == "" {
			s.reasons[file.Name] = "it declares " + clash + " again"
		}
	}
	return answer.files, nil
}

// beside parses the other source in a file's folder, as far as it fits in room.
func (s *survey) beside(name string, room int) ([]*File, error) {
	var files []*File
	for _, other := range s.names {
		if other == name || path.Dir(other) != path.Dir(name) {
			continue
		}
		if slices.Contains([]string{".s", ".S", ".syso"}, path.Ext(other)) {
			problem := Problem{File: other, Line: 1, Message: "assembly is not allowed"}
			return nil, &Fault{Refused: true, Problems: []Problem{problem}}
		}
		if !IsSource(other) || s.reasons[other] != "" { // it has been turned down already
			continue
		}
		if len(files) == maxFiles {
			s.reasons[other] = "there are too many Go files in its folder"
			continue
		}
		data, err := s.read(other)
		if err == nil && len(data) > room {
			err = tooMuchSource()
		}
		if fault, ok := errors.AsType[*Fault](err); ok {
			s.reasons[other] = fault.Error()
			continue
		}
		if err != nil {
			return nil, err
		}
		room -= len(data)
		files = append(files, parse(other, data))
	}
	return files, nil
}

// An assembly is the files that make up the answer so far.
type assembly struct {
	files    []*File
	declared map[string]token.Pos
	used     map[string]bool
	methods  map[string]bool // names used after a dot
}

func newAssembly(withDo *File) *assembly {
	a := &assembly{
		declared: map[string]token.Pos{},
		used:     map[string]bool{"Policy": true, "Wrap": true},
		methods:  map[string]bool{},
	}
	a.add(withDo)
	return a
}

func (a *assembly) add(file *File) {
	a.files = append(a.files, file)
	maps.Copy(a.declared, file.declared)
	maps.Copy(a.used, Mentions(file.Syntax))
	for node := range ast.Preorder(file.Syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			a.methods[selector.Sel.Name] = true
		}
	}
}

// belongs reports whether go build would put the file in the answer's package.
func (a *assembly) belongs(file *File) bool {
	return file.Syntax.Name.Name == a.files[0].Syntax.Name.Name && file.builds()
}

// distance orders the files that could supply the same name.
func (a *assembly) distance(file *File) int {
	_, isProgram := file.declared["main"]
	switch {
	case isDraft(path.Base(file.Name)):
		return 3
	case !a.belongs(file):
		return 2
	case isProgram:
		return 1
	}
	return 0
}

// clash returns a name that both the file and the answer declare, if there is one.
func (a *assembly) clash(file *File) string {
	for _, name := range slices.Sorted(maps.Keys(file.declared)) {
		if _, both := a.declared[name]; both {
			return name
		}
	}
	return ""
}

// needs reports whether the answer would be incomplete, or act otherwise, without the file.
func (a *assembly) needs(file *File) bool {
	if a.clash(file) != "" {
		return false
	}
	belongs := a.belongs(file) && len(file.errors) == 0 && !isDraft(path.Base(file.Name))
	for name := range file.declared {
		owner, method, isMethod := strings.Cut(name, ".")
		_, ownerIsIn := a.declared[owner]
		if isMethod && ownerIsIn && (belongs || a.methods[method]) { // an interface may call it unseen
			return true
		}
		if a.used[name] && name != "main" {
			return true
		}
	}
	return belongs && runsAtStart(file)
}

// runsAtStart reports whether a file has a blank import, an init, or a variable that the package's own code sets.
func runsAtStart(file *File) bool {
	for _, spec := range file.Syntax.Imports {
		if spec.Name != nil && spec.Name.Name == "_" {
			return true
		}
	}
	for _, decl := range file.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if fn.Recv == nil && fn.Name.Name == "init" {
				return true
			}
			continue
		}
		for node := range ast.Preorder(decl) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			if _, imported := call.Fun.(*ast.SelectorExpr); !imported {
				return true
			}
		}
	}
	return false
}
