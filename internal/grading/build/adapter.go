package build

import (
	"errors"
	"fmt"
	"strings"
)

// The submission becomes package main, with the adapter as its last file. That takes
// one run of the compiler, and leaves any main of its own uncalled. Each part is
// put on one line, so that the line of an error tells which signature is wrong.
const (
	adapterHead = `package main
		import (_context "context"; _synctest %q; _child "` + childPackage + `"; _probe "` + probePackage + `")`

	adapterDo = `type _graderContext = _context.Context
		func _graderDo[T any](c _graderContext, p _probe.AnyPolicy, f func(_graderContext) (T, error)) (T, error) {
			return Do(c, *p.(*Policy), f)
		}`

	adapterWrap = `type _graderFunc[I, O any] = func(_graderContext, I) (O, error)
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

// withEitherAdapter compiles the answer, and again without Wrap if that does not fit. Only one rule needs it.
func (p *Program) withEitherAdapter(compile func(unit) error) error {
	change := unedited
	if p.plan != nil {
		change = p.plan.Apply
	}
	adapted := func(withWrap bool) unit {
		u := p.answer(change)
		u.add(sourceName(len(u.names)), p.adapter(withWrap))
		return u
	}
	err := compile(adapted(p.source.Declares("Wrap")))
	if errors.Is(err, errWrapSignature) {
		return compile(adapted(false))
	}
	return err
}
