package submission

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/retrykata/internal/grading/handin"
)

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
	if isTyped(name) {
		return typedCode(plain)
	}
	return plain
}

// parse reads the bytes as they are or, if that is not Go, as a paste.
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
