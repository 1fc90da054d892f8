// Package corpus is the answers that the grader is tested on. SPOILER: its
// testdata holds solutions. All of them are model-written and model-labelled.
//
// A right answer is a file. A wrong one is an edit of a right one, in a txtar
// file named after the rule that it must fail:
//
//	-- its-name --
//	from: the right answer that it edits, if not the reference
//	also: other rules that it loses, or "everything"
//	says: words that the message must hold
//	- text to replace, which must occur once; white space is free
//	+ what replaces it
//	= a declaration to add
//
// Imports are added and removed to fit. A half-finished answer is a file that
// opens with "// loses:" and all the rules that it does not pass.
package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
)

// An Answer is one submission, and what is expected of it.
type Answer struct {
	Name   string
	Source string
	Rule   string   // the rule that it must fail; empty for a right answer
	Loses  []string // all the rules that it does not pass
	Says   string   // words in that rule's message
	Keeps  []string // rules that it must pass all the same
	Line   string   // text on a line that the report must point at
}

// Root returns the top of the checkout.
func Root(t testing.TB) string {
	dir, err := os.Getwd()
	require.NoError(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "solution", "retry.go")); err == nil {
			return dir
		}
	}
	t.Fatal("not inside the checkout")
	return ""
}

func read(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func list(t testing.TB, pattern string) []string {
	names, err := filepath.Glob(filepath.Join(Root(t), "grader", "corpus", "testdata", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, names, pattern)
	return names
}

func stem(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }

// Reference returns the source of the reference.
func Reference(t testing.TB) string { return read(t, filepath.Join(Root(t), "solution", "retry.go")) }

// Right returns the answers that must score 100: whole files, and edits that use a freedom.
func Right(t testing.TB) []Answer {
	answers := []Answer{{Name: "reference", Source: Reference(t)}}
	for _, name := range list(t, "right/*.go") {
		answers = append(answers, Answer{Name: stem(name), Source: read(t, name)})
	}
	return append(answers, edits(t, list(t, "freedoms.txtar")[0])...)
}

// Wrong returns the answers with one mistake each.
func Wrong(t testing.TB) (answers []Answer) {
	for _, name := range list(t, "wrong/*.txtar") {
		for _, answer := range edits(t, name) {
			answer.Rule = stem(name)
			answer.Name = answer.Rule + "/" + answer.Name
			answer.Loses = append(answer.Loses, answer.Rule)
			if answer.Loses[0] == "everything" {
				answer.Loses = rules.IDs(rules.All())
			}
			answers = append(answers, answer)
		}
	}
	return answers
}

// HalfFinished returns the answers that were written whole, with several mistakes each.
func HalfFinished(t testing.TB) (answers []Answer) {
	for _, name := range list(t, "half/*.go") {
		source := read(t, name)
		label, _, _ := strings.Cut(strings.TrimPrefix(source, "// loses:"), "\n")
		answers = append(answers, Answer{Name: stem(name), Source: source, Loses: strings.Fields(label)})
	}
	return answers
}

// Unruly returns the answers that hang, crash, flood or cheat. Each names its rule with "rule:".
func Unruly(t testing.TB) []Answer { return edits(t, list(t, "unruly.txtar")[0]) }

func edits(t testing.TB, name string) (answers []Answer) {
	for _, file := range txtar.Parse([]byte(read(t, name))).Files {
		answer := Edit(t, string(file.Data))
		answer.Name = file.Name
		answers = append(answers, answer)
	}
	return answers
}

var hunk = regexp.MustCompile(`(?m)((?:^-.*\n)+)((?:^\+.*\n)*)|((?:^=.*\n)+)`)

// Edit applies an edit in the form that the package's comment gives.
func Edit(t testing.TB, edit string) Answer {
	header := func(key string) string {
		_, rest, _ := strings.Cut("\n"+edit, "\n"+key+": ")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	source := Reference(t)
	if from := header("from"); from != "" {
		source = read(t, list(t, "right/"+from+".go")[0])
	}
	text := func(lines string) string { return regexp.MustCompile(`(?m)^. ?`).ReplaceAllString(lines, "") }
	for _, match := range hunk.FindAllStringSubmatch(edit+"\n", -1) {
		if source += text(match[3]); match[1] == "" {
			continue
		}
		old := regexp.MustCompile(strings.Join(strings.Fields(regexp.QuoteMeta(text(match[1]))), `\s+`))
		require.Len(t, old.FindAllString(source, 2), 1, "occurrences of %s", match[1])
		source = old.ReplaceAllLiteralString(source, strings.TrimSuffix(text(match[2]), "\n"))
	}
	return Answer{
		Source: withImports(source), Rule: header("rule"), Says: header("says"),
		Loses: strings.Fields(header("also")),
		Keeps: strings.Fields(header("keeps")), Line: header("line"),
	}
}

var (
	importBlock = regexp.MustCompile(`(?s)import \(.*?\)`)
	comment     = regexp.MustCompile(`//.*`)
	qualifier   = regexp.MustCompile(`[^.\w](\w+)\.[A-Z]`)

	flatPackages   = strings.Fields("cmp context errors fmt io iter log math net os reflect runtime slices strings sync syscall time unsafe")
	nestedPackages = map[string]string{
		"atomic": "sync/atomic", "clock": "github.com/benbjohnson/clock", "debug": "runtime/debug",
		"oldrand": "math/rand", "rand": "math/rand/v2", "slog": "log/slog",
	}
)

func withImports(source string) string {
	block, seen := "import (\n", map[string]bool{}
	for _, match := range qualifier.FindAllStringSubmatch(comment.ReplaceAllString(source, ""), -1) {
		name := match[1]
		if known := nestedPackages[name] != "" || slices.Contains(flatPackages, name); known && !seen[name] {
			block += fmt.Sprintf("\t%s %q\n", name, cmp.Or(nestedPackages[name], name))
		}
		seen[name] = true
	}
	return importBlock.ReplaceAllLiteralString(source, block+")")
}
