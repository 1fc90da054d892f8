package submission

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/handin"
)

// A File is one source file, as UTF-8 with plain line ends.
type File struct {
	Name   string
	Text   string
	Syntax *ast.File

	sum      [sha256.Size]byte
	position *token.File
	declared map[string]token.Pos // methods as Type.name
	errors   []Problem
}

// readSource returns a file's bytes, or a Fault if they cannot be Go.
func readSource(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSource+1))
	if err != nil {
		return nil, Blame(err)
	}
	if kind := handin.KindOf(data); kind != handin.Text {
		return nil, Refuse("%s is %s, not Go source; hand in retry.go itself", name, kind)
	}
	if len(data) > maxSource {
		return nil, tooMuchSource()
	}
	// The parser's stack grows most with brackets, and with function types, which nest without any.
	if deepestBracket(data) > maxNesting || bytes.Count(data, []byte("func")) > maxNesting {
		return nil, Refuse("%s has more than %d functions, or brackets nested deeper than that", name, maxNesting)
	}
	return data, nil
}

func deepestBracket(data []byte) int {
	var depth, deepest int
	for _, b := range data {
		switch b {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

func tooMuchSource() *Fault { return Refuse("the source is larger than %d MB", maxSource>>20) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decode(name string, data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // bad bytes become U+FFFD
	plain := lineEnds.Replace(string(text))
	if typedName.MatchString(name) {
		return typedCode(plain)
	}
	return plain
}

func parse(name string, data []byte) *File {
	file := parseText(name, decode(name, data))
	if len(file.errors) > 0 {
		file = parseText(name, unpasted(file.Text))
	}
	file.sum = sha256.Sum256(data)
	return file
}

func parseText(name, text string) *File {
	set := token.NewFileSet()
	syntax, err := parser.ParseFile(set, "", text, parser.ParseComments|parser.SkipObjectResolution)
	file := &File{Name: name, Text: text, Syntax: syntax, declared: topLevel(syntax)}
	file.position = set.File(syntax.FileStart)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		file.errors = file.explain(list)
	}
	return file
}

const curlyQuotes = `it has curly quotes, as a word processor or chat makes them; Go needs straight ones (")`

// explain prefers the one cause to the syntax errors that follow from it.
func (f *File) explain(list scanner.ErrorList) []Problem {
	const mostErrors = 5
	if strings.TrimSpace(f.Text) == "" {
		return []Problem{{File: f.Name, Message: "the file is empty"}}
	}
	if strings.Contains(f.Text, "\x00") {
		return []Problem{{File: f.Name, Message: "the file holds NUL bytes; save it as UTF-8 text"}}
	}
	var problems []Problem
	for _, e := range list[:min(len(list), mostErrors)] {
		pos := f.position.Pos(e.Pos.Offset)
		letter, _ := utf8.DecodeRuneInString(f.Text[f.Offset(pos):])
		if strings.ContainsRune("“”„‘’«»", letter) {
			return []Problem{f.At(pos, curlyQuotes)}
		}
		problems = append(problems, f.At(pos, e.Msg))
	}
	return problems
}

// startsDo finds Do in a file that is too broken to parse.
var startsDo = regexp.MustCompile(`(?m)^func\s+Do\b`)

func (f *File) hasDo() bool {
	_, declared := f.declared["Do"]
	return declared || len(f.errors) > 0 && startsDo.MatchString(f.Text)
}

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
		return strings.Contains(f.Text[f.Offset(do.Pos()):f.Offset(do.End())], strconv.Quote(scenario.StubError))
	}
	return false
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
