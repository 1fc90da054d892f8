// Package corpus is the answers that the grader is tested on and the rounds draw on. SPOILER: its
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
// opens with "// loses:" and all the rules that it does not pass. The bugs of the
// fix round are edits too: see [Bug].
package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/retrykata"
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

// The corpus is built into the command, so a fault in it is a bug, and panics.

const dir = "internal/corpus/testdata/"

func read(name string) string {
	data, err := retrykata.Source.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func list(pattern string) []string {
	names, _ := fs.Glob(retrykata.Source, dir+pattern)
	if len(names) == 0 {
		panic("the corpus has no " + pattern)
	}
	return names
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Reference returns the source of the reference.
func Reference() string { return retrykata.Reference }

// Right returns the answers that must score 100: whole files, and edits that use a freedom.
func Right() []Answer {
	answers := []Answer{{Name: "reference", Source: Reference()}}
	for _, name := range list("right/*.go") {
		answers = append(answers, Answer{Name: stem(name), Source: read(name)})
	}
	for _, name := range list("freedoms*.txtar") {
		answers = append(answers, edits(name)...)
	}
	return answers
}

// Wrong returns the answers with one mistake each.
func Wrong() (answers []Answer) {
	for _, name := range list("wrong/*.txtar") {
		for _, answer := range edits(name) {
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
func HalfFinished() (answers []Answer) {
	for _, name := range list("half/*.go") {
		source := read(name)
		label, _, _ := strings.Cut(strings.TrimPrefix(source, "// loses:"), "\n")
		answers = append(answers, Answer{Name: stem(name), Source: source, Loses: strings.Fields(label)})
	}
	return answers
}

// Unruly returns the answers that hang, crash, flood or cheat. Each names its rule with "rule:".
func Unruly() []Answer { return edits(list("unruly.txtar")[0]) }

func edits(name string) (answers []Answer) {
	for _, file := range txtar.Parse([]byte(read(name))).Files {
		answer := Edit(string(file.Data))
		answer.Name = file.Name
		answers = append(answers, answer)
	}
	return answers
}

// Edit applies an edit in the form that the package's comment gives.
func Edit(edit string) Answer {
	header := func(key string) string {
		_, rest, _ := strings.Cut("\n"+edit, "\n"+key+": ")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	source := Reference()
	if from := header("from"); from != "" {
		source = rightAnswer(from)
	}
	source, err := apply(edit, source)
	if err != nil {
		panic(err)
	}
	return Answer{
		Source: withImports(source), Rule: header("rule"), Says: header("says"),
		Loses: strings.Fields(header("also")),
		Keeps: strings.Fields(header("keeps")), Line: header("line"),
	}
}

func rightAnswer(name string) string { return read(dir + "right/" + name + ".go") }

var (
	hunk   = regexp.MustCompile(`(?m)((?:^-.*\n)+)((?:^\+.*\n)*)|((?:^=.*\n)+)`)
	marker = regexp.MustCompile(`(?m)^. ?`)
)

// apply makes an edit's changes, and leaves the imports as they are.
func apply(edit, source string) (string, error) {
	for _, match := range hunk.FindAllStringSubmatch(edit+"\n", -1) {
		removed := marker.ReplaceAllString(match[1], "")
		added := strings.TrimSuffix(marker.ReplaceAllString(match[2], ""), "\n")
		source += marker.ReplaceAllString(match[3], "")
		if removed == "" {
			continue
		}
		pattern := regexp.MustCompile(strings.Join(strings.Fields(regexp.QuoteMeta(removed)), `\s+`))
		found := pattern.FindAllStringIndex(source, 2)
		if len(found) != 1 {
			return "", fmt.Errorf("an edit must match once, but this matches %d times:\n%s", len(found), match[1])
		}
		before := source[:found[0][0]]
		after := source[found[0][1]:]
		if added == "" && strings.HasPrefix(after, "\n") {
			// A blank line would show where something was taken out.
			before = strings.TrimSuffix(strings.TrimRight(before, "\t"), "\n")
		}
		source = before + added + after
	}
	return source, nil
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
