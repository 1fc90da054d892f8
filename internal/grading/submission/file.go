package submission

import (
	"crypto/sha256"
	"go/ast"
	"go/build"
	"go/token"
	"io"
	"path"
	"strconv"
	"strings"

	"example.com/retrykata/grader/scenario"
)

// A File is one source file, as UTF-8 with plain line ends.
type File struct {
	Name   string
	Text   string
	Syntax *ast.File

	sum      [sha256.Size]byte // of its bytes as handed in
	position *token.File
	declared map[string]token.Pos // methods as Type.name
	errors   []Problem            // of syntax
}

// startsDo finds Do in a file that is too broken to parse.
var startsDo = pattern(`(?m)^func\s+Do\b`)

func (f *File) hasDo() bool {
	_, declared := f.declared["Do"]
	return declared || len(f.errors) > 0 && startsDo().MatchString(f.Text)
}

// isOfKata reports whether the file speaks of a Policy, and so is not a part of some other program.
func (f *File) isOfKata() bool { return strings.Contains(f.Text, "Policy") }

// isStub reports whether Do still returns the stub's error, and does nothing with its parameters.
func (f *File) isStub() bool {
	for _, decl := range f.Syntax.Decls {
		do, ok := decl.(*ast.FuncDecl)
		if !ok || do.Recv != nil || do.Name.Name != "Do" || do.Body == nil || len(f.errors) > 0 {
			continue
		}
		used := Mentions(do.Body)
		for _, parameter := range do.Type.Params.List {
			for _, name := range parameter.Names {
				if used[name.Name] {
					return false
				}
			}
		}
		text := f.Text[f.Offset(do.Pos()):f.Offset(do.End())]
		return strings.Contains(text, strconv.Quote(scenario.StubError))
	}
	return false
}

// builds reports whether go build takes the file on linux/amd64, so that the
// choice is the same on every machine.
func (f *File) builds() bool {
	context := build.Context{
		GOOS:        "linux",
		GOARCH:      "amd64",
		Compiler:    "gc",
		ReleaseTags: build.Default.ReleaseTags,
		OpenFile:    func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(f.Text)), nil },
	}
	stem := goEnding().ReplaceAllString(path.Base(f.Name), "")
	match, err := context.MatchFile("", stem+".go")
	return match || err != nil
}

// Offset turns a position in Syntax into one in Text.
func (f *File) Offset(pos token.Pos) int { return f.position.Offset(pos) }

// At returns a problem at a position in Syntax.
func (f *File) At(pos token.Pos, message string) Problem {
	return f.AtLine(f.position.PositionFor(pos, false).Line, message)
}

// AtLine returns a problem on a line, counted from 1.
func (f *File) AtLine(line int, message string) Problem {
	problem := Problem{File: f.Name, Line: line, Message: message}
	if line >= 1 && line <= f.position.LineCount() {
		source, _, _ := strings.Cut(f.Text[f.Offset(f.position.LineStart(line)):], "\n")
		problem.Source = strings.TrimSpace(source)
	}
	return problem
}
