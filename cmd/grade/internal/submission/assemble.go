package submission

import (
	"go/ast"
	"go/build"
	"io"
	"path"
	"slices"
	"strings"
)

// assemble picks the files that make up the package. Those that go build would
// take beside Do always count. The rest (another package's, or with a build tag
// or a platform's suffix) count only if they declare something that is needed.
func assemble(files []*File) (*Submission, error) {
	main, err := fileWithDo(files)
	if err != nil {
		return nil, err
	}
	var chosen, spare []*File
	for _, file := range files {
		samePackage := file.Syntax.Name.Name == main.Syntax.Name.Name || main.Syntax.Name.Name == ""
		if file == main || samePackage && file.builds() {
			chosen = append(chosen, file)
		} else {
			spare = append(spare, file)
		}
	}
	if len(spare) > 0 {
		chosen = withNeeded(chosen, spare)
	}

	var problems []Problem
	for _, file := range chosen {
		problems = append(problems, file.errors...)
	}
	s := &Submission{Files: chosen, Hash: hashOf(chosen)}
	if len(problems) > 0 {
		return s, &Fault{Problems: problems}
	}
	return s, nil
}

func fileWithDo(files []*File) (*File, error) {
	with := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return !f.hasDo() })
	if built := slices.DeleteFunc(slices.Clone(with), func(f *File) bool { return !f.builds() }); len(built) > 0 {
		with = built
	}
	switch len(with) {
	case 0:
		return files[0], nil
	case 1:
		return with[0], nil
	}
	return nil, Broken("%s and %s both define Do; keep only the one to be graded", with[0].Name, with[1].Name)
}

// builds reports whether go build takes the file on linux/amd64, so that the
// choice is the same on every machine.
func (f *File) builds() bool {
	context := build.Context{
		GOOS: "linux", GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(f.Text)), nil },
	}
	match, err := context.MatchFile("", sourceName.ReplaceAllString(path.Base(f.Name), "")+".go")
	return match || err != nil
}

func withNeeded(chosen, spare []*File) []*File {
	used, declared := map[string]bool{"Policy": true, "Wrap": true}, map[string]bool{}
	note := func(file *File) {
		for name := range file.declared {
			declared[name] = true
		}
		for node := range ast.Preorder(file.Syntax) {
			if ident, ok := node.(*ast.Ident); ok && ident.Name != "main" {
				used[ident.Name] = true
			}
		}
	}
	needed := func(file *File) bool {
		wanted := false
		for name := range file.declared {
			if declared[name] && name != "main" {
				return false // another version of what is already there
			}
			wanted = wanted || used[name]
		}
		return wanted || file.addsMethodsTo(declared, used) && file.Syntax.Name.Name == chosen[0].Syntax.Name.Name
	}
	for _, file := range chosen {
		note(file)
	}
	for i := slices.IndexFunc(spare, needed); i >= 0; i = slices.IndexFunc(spare, needed) {
		note(spare[i])
		chosen, spare = append(chosen, spare[i]), slices.Delete(spare, i, i+1)
	}
	return chosen
}

// addsMethodsTo reports whether the file has a method that is used, on a type that is declared.
func (f *File) addsMethodsTo(declared, used map[string]bool) bool {
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil && used[fn.Name.Name] {
			for node := range ast.Preorder(fn.Recv) {
				if ident, ok := node.(*ast.Ident); ok && declared[ident.Name] {
					return true
				}
			}
		}
	}
	return false
}
