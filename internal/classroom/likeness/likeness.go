package likeness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

// Fingerprint is the same for two packages exactly if they differ only in
// names, comments, layout, and the order and files of their declarations.
func Fingerprint(texts []string) string {
	code, err := parse(texts)
	if err != nil { // without a syntax tree, only layout can be set aside
		words := strings.Fields(strings.Join(texts, "\n"))
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(words, ""))))
	}
	byName := map[string][]piece{}
	for _, p := range code.pieces {
		p.shape = newSpeller().spell(p)
		for _, name := range foundBy(p.node) {
			byName[name] = append(byName[name], p)
		}
		byName[everything] = append(byName[everything], p)
	}

	// Declarations are spelt in the order in which the API leads to them, and names numbered as they turn up.
	sum := sha256.New()
	speller := newSpeller()
	spelt := map[ast.Node]bool{}
	for _, root := range []string{"Do", "Wrap", "Policy", everything} {
		speller.queue = []string{root}
		for len(speller.queue) > 0 {
			found := byName[speller.queue[0]]
			speller.queue = speller.queue[1:]
			slices.SortStableFunc(found, func(a, b piece) int { return cmp.Compare(a.shape, b.shape) })
			for _, p := range found {
				if !spelt[p.node] {
					spelt[p.node] = true
					fmt.Fprintln(sum, speller.spell(p))
				}
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// everything stands for the declarations that nothing leads to.
const everything = "*"

// foundBy returns the names that lead to a declaration.
func foundBy(node ast.Node) []string {
	if fn, ok := node.(*ast.FuncDecl); ok && fn.Recv != nil {
		return []string{"." + fn.Name.Name}
	}
	return submission.NamesOf(node)
}

// A speller writes declarations with a number for each name that the author chose.
type speller struct {
	numbers map[string]int
	queue   []string // names whose declarations come next
}

func newSpeller() *speller { return &speller{numbers: map[string]int{}} }

func (s *speller) spell(p piece) string {
	words := strings.Fields(p.keyword)
	for _, w := range p.words {
		switch {
		case w.token == token.SEMICOLON:
			continue
		case len(words) > 0 && words[len(words)-1] == "," && isClosing(w.token):
			words = words[:len(words)-1] // needed only before a line break
		}
		if w.own == "" {
			words = append(words, cmp.Or(w.imported, w.text))
			continue
		}
		if s.numbers[w.own] == 0 {
			s.numbers[w.own] = len(s.numbers) + 1
			s.queue = append(s.queue, w.own)
		}
		words = append(words, "$"+strconv.Itoa(s.numbers[w.own]))
	}
	return strings.Join(words, " ")
}

func isClosing(t token.Token) bool {
	return t == token.RPAREN || t == token.RBRACE || t == token.RBRACK
}
