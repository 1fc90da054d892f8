package pack

import (
	"regexp"
	"slices"
	"strings"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/grader/scenario"
)

// A view is what the templates see.
type view struct {
	Options
	selected []rules.Rule
}

func (view) Do() string            { return scenario.DoSignature }
func (view) Wrap() string          { return scenario.WrapSignature }
func (view) StubError() string     { return scenario.StubError }
func (view) StubWrapError() string { return scenario.StubWrapError }

func (v view) Stages() []rules.Group { return rules.ByStage(v.selected) }

// Has reports whether any rule of this stage or a later one is asked.
func (v view) Has(stage rules.Stage) bool {
	last := v.selected[len(v.selected)-1]
	return last.Stage.Includes(stage)
}

// Asks reports whether all these rules are asked.
func (v view) Asks(ids ...string) bool {
	asked := rules.IDs(v.selected)
	return !slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(asked, id) })
}

// Whole returns the view with every rule asked. The test round's implementations keep them all, whichever are marked.
func (v view) Whole() view { return view{v.Options, rules.All()} }

// Unmarked reports whether some rules earn no points.
func (v view) Unmarked() bool { return len(v.selected) < len(rules.All()) }

// Uses reports whether the ticket's test names a package or a helper.
func (v view) Uses(name string) bool {
	return regexp.MustCompile(`\b` + name + `[.(]`).MatchString(v.TicketTest)
}

// Number counts tickets from 1.
func (view) Number(index int) int { return index + 1 }

// Folded breaks text into lines that suit a README, each after the first with an indent.
func (view) Folded(indent, text string) string {
	const width = 96
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+indent)
}
