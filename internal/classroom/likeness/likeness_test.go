package likeness

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/internal/corpus"
)

func fingerprint(texts ...string) string { return Fingerprint(texts) }

func rename(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		text = regexp.MustCompile(pairs[i]).ReplaceAllString(text, pairs[i+1])
	}
	return text
}

func TestDisguisesMakeNoDifference(t *testing.T) {
	reference := corpus.Reference()
	parts := strings.Split(rename(reference, `//.*`, ""), "\nfunc ")
	head := parts[0]
	functions := parts[1:]
	slices.Reverse(functions)
	imports, _, _ := strings.Cut(head, "type Policy")
	joined := func(functions []string) string { return "\nfunc " + strings.Join(functions, "\nfunc ") }

	for name, texts := range map[string][]string{
		"comments": {rename(reference, `//.*`, "/* mine */")},
		"layout":   {rename(reference, `\t`, "  ", `\{\n`, "{\n\n", `fn\(ctx\)`, "fn(\nctx,\n)")},
		"names": {rename(reference, `\berr\b`, "e", `\bp\b`, "policy", `\bT\b`, "Value", `\btimer\b`, "t",
			`\bvalidate\b`, "Check", `package retry`, "package main")},
		"a method alone":  {rename(reference, `\.pause\(`, ".wait(", `\) pause\(`, ") wait(")},
		"one scope alone": {rename(reference, `err := ctx.Err\(\);[^}]*`, "e := ctx.Err(); e != nil { return zero, e")},
		"an import":       {rename(reference, `"math"`, `m "math"`, `\bmath\.`, "m.")},
		"order":           {head + joined(functions)},
		"files":           {imports + joined(functions[:1]), head + joined(functions[1:])},
	} {
		assert.Equal(t, fingerprint(reference), fingerprint(texts...), name)
	}
	assert.Equal(t,
		fingerprint("package a\nconst (x = 1; y = 2)\ntype e[T any] struct{ err T }\n"+
			"func (v e[T]) f(err T) { _ = e[T]{err: err} }"),
		fingerprint("package b\nfunc (w E[U]) g(c U) { _ = E[U]{cause: c} }\n"+
			"const n = 2\ntype E[U any] struct{ cause U }\nconst m = 1"))
}

func TestAnyOtherChangeDoes(t *testing.T) {
	const helpers = "package a\nfunc one() int { return 1 }\nfunc two() int { return 2 }\n"
	assert.NotEqual(t,
		fingerprint(helpers+"func Do() int { return one() - two() }"),
		fingerprint(helpers+"func Do() int { return two() - one() }"))
	assert.NotEqual(t,
		fingerprint("package a\nfunc Do(a, b int) int { return a - b }"),
		fingerprint("package a\nfunc Do(a, b int) int { return b - a }"))

	seen := map[string]corpus.Answer{}
	for _, answer := range slices.Concat(corpus.Right(), corpus.Wrong()) {
		code := fingerprint(answer.Source)
		if other, both := seen[code]; both {
			assert.Equal(t, strings.Fields(other.Source), strings.Fields(answer.Source), answer.Name)
			assert.NotEmpty(t, answer.Rule, "the right answers %s and %s match", other.Name, answer.Name)
		}
		seen[code] = answer
	}
}

func TestAMaskLeavesNothingPersonal(t *testing.T) {
	mask := NewMask([]string{"Zébulon Exemple", "20270042"}, []string{"Max Muster"})
	code := mask.Code([]string{`// By Zébulon.
package zebulon

import (zeb "fmt"; "math/rand")

var (
	seed = rand.NewSource(20270042) /* my id */
)

func Do(p Policy) error {
	// Max helped.
	exempleDelay := max(p.MaxDelay, 500)

	return zeb.Errorf("Zebulon gave up after %d: %w", exempleDelay, err) // done
}

func main() { println("hello") }`})
	assert.Equal(t, `var seed = rand.NewSource(someNumber)

func Do(p Policy) error {
	name1 := max(p.MaxDelay, 500)

	return fmt.Errorf("… %d %w", name1, err)
}`, code)
	assert.Equal(t, "got … gave up, over MaxDelay", mask.Text("got Zebulon gave up, over MaxDelay"))
}
