package build

import (
	"fmt"
	"regexp"
)

// The submission becomes package main, with this as its last file. That takes
// one run of the compiler, and leaves any main of its own uncalled.
//
// internal/synctest is what testing/synctest calls. Going straight to it keeps
// package testing out of the link. If a later Go changes it, pass the probe
// synctest.Test instead, with a *testing.T from testing.Main.
const (
	adapterHead = `package main; import (_context "context"; _synctest "internal/synctest"; _child "` + childPackage + `"; _probe "example.com/retrykata/grader/probe")` + "\n"
	adapterDo   = `func _graderDo[T any](c _context.Context, p _probe.AnyPolicy, f func(_context.Context) (T, error)) (T, error) ` +
		`{ return Do(c, *p.(*Policy), f) }` + "\n"
	adapterWrap = `func _graderWrap[I, O any](p _probe.AnyPolicy, f func(_context.Context, I) (O, error)) func(_context.Context, I) (O, error) ` +
		`{ return Wrap(*p.(*Policy), f) }; func _graderWraps(s *_probe.Subject) ` +
		`{ s.Ints.Wrap, s.Interfaces.Wrap, s.Pointers.Wrap, s.Slices.Wrap = _graderWrap, _graderWrap, _graderWrap, _graderWrap }` + "\n"
	adapterNoWrap = "func _graderWraps(*_probe.Subject) {}\n"
	adapterTail   = `func _graderSubject() (s _probe.Subject) { s.NewPolicy = func() _probe.AnyPolicy { return new(Policy) }; ` +
		`s.Ints.Do, s.Interfaces.Do, s.Pointers.Do, s.Slices.Do = _graderDo, _graderDo, _graderDo, _graderDo; _graderWraps(&s); return s }; ` +
		`func init() { _child.Main(_probe.Bubbles{Run: _synctest.Run, Wait: _synctest.Wait}, _graderSubject()) }` + "\n"

	doLine, wrapLine = 2, 3
)

// Files are compiled under names of our own, since theirs may be anything.
const sourceDir = "submission"

func sourceName(i int) string { return fmt.Sprintf("file%d.go", i) }

// A build tag would change the language version, and a line directive the places in messages.
var unwanted = regexp.MustCompile(`^(//go:build|//line |/\*line )`)

// sources returns the text of each file to compile. Lines keep their numbers.
func (p *Program) sources(withWrap bool) (texts []string) {
	for _, file := range p.source.Files {
		text := []byte(file.Text)
		for _, group := range file.Syntax.Comments {
			for _, comment := range group.List {
				if unwanted.MatchString(comment.Text) {
					text[file.Offset(comment.Pos())+2] = ' '
				}
			}
		}
		name := file.Syntax.Name
		texts = append(texts, string(text[:file.Offset(name.Pos())])+"main"+string(text[file.Offset(name.End()):]))
	}
	adapter := adapterHead + adapterDo + adapterNoWrap + adapterTail
	if withWrap {
		adapter = adapterHead + adapterDo + adapterWrap + adapterTail
	}
	if !p.source.Declares("main") {
		adapter += "func main() {}\n"
	}
	return append(texts, adapter)
}
