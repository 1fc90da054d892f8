package submission

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is one source file, as UTF-8 with plain line ends.
type File struct {
	Name   string
	Text   string
	Syntax *ast.File

	sum      [sha256.Size]byte
	position *token.File
	declared map[string]token.Pos
	errors   []Problem
}

// kind is what a file's first bytes say that it is, as a message would put it.
type kind string

const (
	textKind kind = "text"
	zipKind  kind = "a zip or an office document"
)

func kindOf(data []byte) kind {
	for magic, found := range map[string]kind{
		"PK\x03\x04": zipKind, "PK\x05\x06": zipKind, "%PDF-": "a PDF", `{\rtf`: "rich text (RTF)", "\x1f\x8b": "a gzip archive",
		"Rar!": "a RAR archive", "7z\xbc\xaf": "a 7-Zip archive", "\x89PNG": "a picture", "\xff\xd8\xff": "a picture",
	} {
		if bytes.HasPrefix(data, []byte(magic)) {
			return found
		}
	}
	return textKind
}

func readFiles(entries []Entry) ([]*File, error) {
	if len(entries) > maxFiles {
		return nil, Refuse("there are more than %d Go files in one folder", maxFiles)
	}
	files, room := make([]*File, len(entries)), maxSource
	for i, entry := range entries {
		data, err := entry.ReadUpTo(room)
		if err != nil {
			return nil, err
		}
		if kind := kindOf(data); kind != textKind {
			return nil, Refuse("%s is %s, not Go source", entry.Path, kind)
		}
		if room -= len(data); room < 0 {
			return nil, Refuse("the source is larger than %d MB", maxSource>>20)
		}
		if files[i], err = parse(entry.Path, data); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func parse(name string, data []byte) (*File, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, Refuse("%s is not text: %v", name, err)
	}
	file := parseText(name, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	file.sum = sha256.Sum256(data)
	return file, nil
}

func parseText(name, text string) *File {
	file := &File{Name: name, Text: text}
	set := token.NewFileSet()
	var err error
	file.Syntax, err = parser.ParseFile(set, "", file.Text, parser.ParseComments|parser.SkipObjectResolution)
	file.position = set.File(file.Syntax.FileStart)
	file.declared = topLevel(file.Syntax)

	var list scanner.ErrorList
	errors.As(err, &list)
	for _, e := range list[:min(len(list), 5)] {
		file.errors = append(file.errors, file.At(file.position.Pos(e.Pos.Offset), e.Msg))
	}
	if len(list) > 0 && strings.TrimSpace(file.Text) == "" {
		file.errors = []Problem{{File: name, Message: "the file is empty"}}
	} else if len(list) > 0 && strings.Contains(file.Text, "\x00") {
		file.errors = []Problem{{File: name, Message: "the file holds NUL bytes; save it as UTF-8 text"}}
	}
	return file
}

func topLevel(syntax *ast.File) map[string]token.Pos {
	var names []*ast.Ident
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
			names = append(names, fn.Name)
		} else if group, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	declared := map[string]token.Pos{}
	for _, name := range names {
		if name.Name != "_" && name.Name != "init" {
			declared[name.Name] = name.Pos()
		}
	}
	return declared
}

// startsDo finds Do in a file that is too broken to parse.
var startsDo = regexp.MustCompile(`(?m)^func\s+Do\b`)

func (f *File) hasDo() bool {
	_, declared := f.declared["Do"]
	return declared || len(f.errors) > 0 && startsDo.MatchString(f.Text)
}

func hasDo(files []*File) bool { return slices.ContainsFunc(files, (*File).hasDo) }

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
