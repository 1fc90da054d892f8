package build

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/retrykata/internal/files"
)

// The submission becomes package main, with the adapter as its last file. That takes
// one run of the compiler, and leaves any main of its own uncalled. Each part is
// put on one line, so that the line of an error tells which signature is wrong.
const (
	adapterHead = `package main
		import (_context "context"; _synctest %q; _child "` + childPackage + `"; _probe "` + probePackage + `")`

	adapterDo = `func _graderDo[T any](c _context.Context, p _probe.AnyPolicy, f func(_context.Context) (T, error)) (T, error) {
			return Do(c, *p.(*Policy), f)
		}`

	adapterWrap = `type _graderFunc[I, O any] = func(_context.Context, I) (O, error)
		func _graderWrap[I, O any](p _probe.AnyPolicy, f _graderFunc[I, O]) _graderFunc[I, O] {
			return Wrap(*p.(*Policy), f)
		}
		func _graderAddWrap(s *_probe.Subject) {
			s.Ints.Wrap = _graderWrap
			s.Interfaces.Wrap = _graderWrap
			s.Pointers.Wrap = _graderWrap
			s.Slices.Wrap = _graderWrap
		}`
	adapterNoWrap = `func _graderAddWrap(*_probe.Subject) {}`

	adapterTail = `func init() {
			s := _probe.Subject{NewPolicy: func() _probe.AnyPolicy { return new(Policy) }}
			s.Ints.Do = _graderDo
			s.Interfaces.Do = _graderDo
			s.Pointers.Do = _graderDo
			s.Slices.Do = _graderDo
			_graderAddWrap(&s)
			_child.Main(_probe.Bubbles{Run: _synctest.Run, Wait: _synctest.Wait}, s)
		}`

	doLine   = 2
	wrapLine = 3
)

func (p *Program) adapter(withWrap bool) []byte {
	bubbles := internalBubbles
	if p.kit.Plain {
		bubbles = bubblePackage
	}
	parts := []string{fmt.Sprintf(adapterHead, bubbles), adapterDo, adapterNoWrap, adapterTail}
	if withWrap {
		parts[wrapLine-1] = adapterWrap
	}
	if !p.source.Declares("main") {
		parts = append(parts, "func main() {}")
	}
	if !p.kit.Plain {
		parts[0] += exitHookImport
		parts = append(parts, exitHook)
	}
	var text []byte
	for _, part := range parts {
		text = fmt.Appendln(text, strings.ReplaceAll(part, "\n", ";"))
	}
	return text
}

// Files are compiled under names of our own, since theirs may be anything.
const sourceDir = "submission"

func sourceName(i int) string { return fmt.Sprintf("file%d.go", i) }

func sourceNames(sources files.Set) (names []string) {
	for i := range len(sources) {
		names = append(names, sourceName(i))
	}
	return names
}

// A build tag would change the language version, go:debug the runtime's ways,
// and a line directive the places in messages.
var unwanted = regexp.MustCompile(`^(//go:build|//go:debug|//line |/\*line )`)

// sources returns the text of each file to compile. Lines keep their numbers.
func (p *Program) sources(withWrap bool) files.Set {
	sources := files.Set{}
	for i, file := range p.source.Files {
		text := []byte(file.Text)
		for _, group := range file.Syntax.Comments {
			for _, comment := range group.List {
				if unwanted.MatchString(comment.Text) {
					text[file.Offset(comment.Pos())+2] = ' '
				}
			}
		}
		if p.plan != nil {
			text = p.plan.Apply(i, text) // which inserts nothing before the end of the package's name
		}
		name := file.Syntax.Name
		before := text[:file.Offset(name.Pos())]
		after := text[file.Offset(name.End()):]
		sources[sourceName(i)] = fmt.Appendf(nil, "%smain%s", before, after)
	}
	sources[sourceName(len(p.source.Files))] = p.adapter(withWrap)
	return sources
}
