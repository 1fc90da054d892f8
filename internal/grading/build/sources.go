package build

import (
	"fmt"
	"regexp"

	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/grading/submission"
)

// A unit is a package's files, with their names in the order to compile them in.
type unit struct {
	files files.Set
	names []string
}

func (u *unit) add(name string, text []byte) {
	if u.files == nil {
		u.files = files.Set{}
	}
	u.files[name] = text
	u.names = append(u.names, name)
}

// Files are compiled under names of our own, since theirs may be anything.
const sourceDir = "submission"

func sourceName(i int) string { return fmt.Sprintf("file%d.go", i) }

// An edit changes the text of a file, but not up to the end of the package's name. Lines keep their numbers.
type edit func(file int, text []byte) []byte

func unedited(_ int, text []byte) []byte { return text }

// answer returns the answer's files as package main.
func (p *Program) answer(change edit) (u unit) {
	for i, file := range p.source.Files {
		text := change(i, withoutDirectives(file))
		name := file.Syntax.Name
		before := text[:file.Offset(name.Pos())]
		after := text[file.Offset(name.End()):]
		u.add(sourceName(i), fmt.Appendf(nil, "%smain%s", before, after))
	}
	return u
}

// A build tag would change the language version, go:debug the runtime's ways,
// and a line directive the places in messages.
var unwanted = regexp.MustCompile(`^(//go:build|//go:debug|//line |/\*line )`)

// withoutDirectives returns a file's text, with each unwanted directive made a mere comment.
func withoutDirectives(file *submission.File) []byte {
	text := []byte(file.Text)
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			if unwanted.MatchString(comment.Text) {
				text[file.Offset(comment.Pos())+len("//")] = ' '
			}
		}
	}
	return text
}
