package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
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

	archive string // that its edit is in
}

// Reference returns the source of the reference.
func Reference() string { return retrykata.Reference }

// Right returns the answers that must score 100: whole files, and edits that use a freedom.
func Right() []Answer {
	answers := []Answer{{Name: "reference", Source: Reference()}}
	for _, name := range list("right/*.go") {
		answers = append(answers, Answer{Name: stem(name), Source: read(name)})
	}
	return append(answers, edits("freedoms*.txtar")...)
}

// Wrong returns the answers with one mistake each.
func Wrong() (answers []Answer) {
	for _, answer := range edits("wrong/*.txtar") {
		answer.Rule = stem(answer.archive)
		answer.Name = answer.Rule + "/" + answer.Name
		answer.Loses = append(answer.Loses, answer.Rule)
		if answer.Loses[0] == "everything" {
			answer.Loses = rules.IDs(rules.All())
		}
		answers = append(answers, answer)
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
func Unruly() []Answer { return edits("unruly.txtar") }

// SourceOf returns the source of the reference, or of an edit, by the name that Right or Wrong gives it.
// It makes only that edit, which is far quicker than making them all.
func SourceOf(name string) string {
	if name == "reference" {
		return Reference()
	}
	pattern := "freedoms*.txtar"
	rule, edit := path.Split(name)
	if rule != "" {
		pattern = "wrong/" + path.Clean(rule) + ".txtar"
	}
	for _, archive := range list(pattern) {
		for _, file := range filesIn(archive) {
			if file.Name == edit {
				return Edit(string(file.Data)).Source
			}
		}
	}
	panic("the corpus has no " + name)
}

// edits names all that do not fit, since one change to the reference can break many.
func edits(pattern string) (answers []Answer) {
	var broken []error
	for _, archive := range list(pattern) {
		for _, file := range filesIn(archive) {
			answer, err := edited(string(file.Data))
			if err != nil {
				broken = append(broken, fmt.Errorf("%s, %s: %w", archive, file.Name, err))
			}
			answer.Name = file.Name
			answer.archive = archive
			answers = append(answers, answer)
		}
	}
	if broken != nil {
		panic(errors.Join(broken...))
	}
	return answers
}

func rightAnswer(name string) string { return read(dir + "right/" + name + ".go") }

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

func filesIn(archive string) []txtar.File { return txtar.Parse([]byte(read(archive))).Files }
