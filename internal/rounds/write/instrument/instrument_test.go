package instrument

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/submission"
)

func planFor(t *testing.T, source string) *Plan {
	s, err := submission.Read("retry.go", strings.NewReader(source))
	require.NoError(t, err)
	return New(s.Files)
}

// fakeProbe imports any path as the part of the probe that inserted calls use.
type fakeProbe struct{}

func (fakeProbe) Import(string) (*types.Package, error) {
	return check(`package probe
		type Frame struct{ Leave func() }
		func Enter(int) *Frame
		func (*Frame) Reach(int) *Frame
		func (*Frame) Assign(int) *Frame
		func (*Frame) Take(int) *Frame
		func (*Frame) Value(any) *Frame`)
}

func check(source string) (*types.Package, error) {
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, "", source, 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: fakeProbe{}}
	return config.Check("p", set, []*ast.File{file}, nil)
}

func TestEveryKindOfStatementStillCompilesOnItsLine(t *testing.T) {
	for name, body := range map[string]string{
		"else if":        "if n > 0 { return 1 } else if m := n * 2; m < 0 { return m } else { return 3 }",
		"endless loop":   "for {}",
		"loops":          "for i, j := 0, 1; i < j; i++ { n += i }\nfor n < 9 { n++ }\nfor range n {}\nreturn n",
		"range function": "for x := range func(yield func(int) bool) { yield(1) } { return x }\nreturn 0",
		"labels":         "outer:\nfor { for { continue outer } }",
		"goto":           "again: n++\nif n < 3 { goto again }\ngoto end\nend:\nreturn n",
		"label at end":   "{ goto end\nend: }\nreturn n",
		"switch":         "switch m := n; { case m > 1, m < 0: fallthrough\ndefault: return m }",
		"tagged switch":  "switch n { case 1: return 1\ndefault: panic(n) }",
		"type switch":    "switch v := any(n).(type) { case int: return v\ndefault: return 0 }",
		"select":         "c := make(chan int)\nselect { case v, _ := <-c: return v\ncase c <- 1: return 1 }",
		"named bool":     "type yes bool\nvar b yes\nfor b {}\nif c := b; c { n++ }\nreturn n",
		"declarations":   "const k = 1 << 100\ntype t struct{ a int }\nvar (x t; _ = 2)\nx.a++ // why\nreturn x.a",
		"closures": "defer func() { _ = recover() }()\ngo func(int) {}(n)\n" +
			"if f := func() bool { return true }; f() {}\nreturn 0",
		"elements": "a, p := []int{1}, &n\na[0], *p = 2, 3\nreturn map[int]int{n: 1}[0]",
	} {
		t.Run(name, func(t *testing.T) {
			source := "package p\nvar _ = func() {}\nfunc Do(n int) int {\n" + body + "\n}\n"
			_, err := check(source)
			require.NoError(t, err)

			recorded := string(planFor(t, source).Apply(0, []byte(source)))
			_, err = check(recorded)
			require.NoError(t, err, recorded)
			assert.Contains(t, recorded, ".Reach(")
			original, _, _ := strings.Cut(recorded, "\nfunc _")
			assert.Equal(t, strings.Count(source, "\n"), strings.Count(original, "\n"))
		})
	}
}

func TestRecordingHidesNoUnusedVariable(t *testing.T) {
	for _, code := range []string{
		"func Do[T any]() { %s }",
		"func init() { %s } // with no end of line",
		"type P[T any] struct{}\nfunc (p *P[T]) m() { %s }",
		"func Do() { go func() { %s }() }",
		"var a, b = 1, []func(){func() {}, func() { %s }}",
	} {
		apply := func(body string) error {
			source := "package p\n" + fmt.Sprintf(code, body)
			_, err := check(string(planFor(t, source).Apply(0, []byte(source))))
			return err
		}
		assert.NoError(t, apply("x := 1; _ = x"), code)
		assert.ErrorContains(t, apply("x := 1; x = 2"), "declared and not used: x", code)
	}
}

func TestAShadowIsAnotherVariable(t *testing.T) {
	plan := planFor(t, `package p
		func Do() (err error) {
			for {
				err := Do()
				_ = err
			}
			return err
		}`)
	on := func(line int) Site {
		return plan.Sites[slices.IndexFunc(plan.Sites, func(s Site) bool { return s.Line == line })]
	}
	assert.Equal(t, on(4).Writes, on(5).Reads)
	assert.Equal(t, on(2).Writes, on(7).Reads)
	assert.NotEqual(t, on(5).Reads, on(7).Reads)
}

func TestASitesListsDoNotGrowWithTheSource(t *testing.T) {
	var names, body []string
	for i := range 10 * mostListed {
		names = append(names, fmt.Sprint("v", i))
		body = append(body, fmt.Sprintf("v0++; v%d++", i))
	}
	plan := planFor(t, fmt.Sprintf("package p\nvar %s int\nfunc Do() { if f(%[1]s) { %s } }",
		strings.Join(names, ", "), strings.Join(body, "; ")))
	branch := plan.Sites[slices.IndexFunc(plan.Sites, func(s Site) bool { return s.Kind == Condition })]
	assert.Len(t, branch.Reads, mostListed)
	assert.Equal(t, branch.Reads, branch.MayWrite)
}

func TestSomeSourceIsLeftAlone(t *testing.T) {
	assert.Nil(t, planFor(t, "package p\nfunc Do() { "+frame+" := 1 }"))
	assert.Nil(t, planFor(t, "package p\nfunc Do() {}\n"+strings.Repeat("// long\n", maxSource/8)))
}
