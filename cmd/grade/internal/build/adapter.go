package build

import (
	"fmt"
	"regexp"

	"example.com/retrykata/cmd/grade/internal/files"
)

// The submission becomes package main, with this as its last file. That takes
// one run of the compiler, and leaves any main of its own uncalled. The blank
// functions are only type-checked: they prove that Do and Wrap take any type.
const (
	adapterHead = `package main; import (_context "context"; _synctest %q; _child "` + childPackage + `"; _probe "example.com/retrykata/grader/probe")` + "\n"
	adapterDo   = `func _(c _context.Context, p Policy, f func(_context.Context) ([]byte, error)) ([]byte, error) { return Do(c, p, f) }; ` +
		`func _graderDo(c _context.Context, p Policy, f _probe.Task) (int, error) { return Do(c, p, f) }` + "\n"
	adapterWrap = `func _(p Policy, f func(_context.Context, []int) ([]byte, error)) { f = Wrap(p, f) }; ` +
		`func _graderWrap(p Policy, f _probe.Lookup) _probe.Lookup { return Wrap(p, f) }` + "\n"
	adapterNoWrap = "var _graderWrap func(Policy, _probe.Lookup) _probe.Lookup\n"
	adapterTail   = "func init() { _child.Main(_probe.Bubbles{Run: _synctest.Run, Wait: _synctest.Wait}, _probe.NewSubject(_graderDo, _graderWrap)) }\n"

	doLine, wrapLine = 2, 3
)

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
		name := file.Syntax.Name
		before := text[:file.Offset(name.Pos())]
		after := text[file.Offset(name.End()):]
		sources[sourceName(i)] = fmt.Appendf(nil, "%smain%s", before, after)
	}
	head := fmt.Sprintf(adapterHead, internalBubbles)
	if p.kit.Plain {
		head = fmt.Sprintf(adapterHead, bubblePackage)
	}
	adapter := head + adapterDo + adapterNoWrap + adapterTail
	if withWrap {
		adapter = head + adapterDo + adapterWrap + adapterTail
	}
	if !p.source.Declares("main") {
		adapter += "func main() {}\n"
	}
	sources[sourceName(len(p.source.Files))] = []byte(adapter)
	return sources
}
