package report

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"

	"example.com/retrykata/grader/rules"
)

func withoutMarkup(markdown string) string { return strings.ReplaceAll(markdown, "`", "") }

// RuleList writes every rule's statement.
func RuleList(w io.Writer) error {
	s := newSheet(w)
	s.line(Command(), " explain RULE says why a rule matters, and gives hints.")
	for _, group := range rules.ByStage(rules.All()) {
		s.heading(fmt.Sprintf("%s, %d points", group.Stage, group.Points))
		for _, rule := range group.Rules {
			lead := fmt.Sprintf("  %-19s %d  ", rule.ID, rule.Points)
			s.wrap(lead, len(lead), withoutMarkup(rule.Statement))
		}
	}
	return s.send(w)
}

// Explain writes a rule, why it matters, and its first hints.
func Explain(w io.Writer, rule rules.Rule, hints int) error {
	s := newSheet(w)
	s.line(s.paint(rule.ID, color.Bold), fmt.Sprintf("  %s, %d points", rule.Stage, rule.Points))
	s.line()
	s.wrap("  ", 2, withoutMarkup(rule.Statement))
	s.heading("Why it matters")
	s.wrap("  ", 2, rule.Why)
	for i, hint := range rule.Hints[:hints] {
		s.heading(fmt.Sprintf("Hint %d of %d", i+1, len(rule.Hints)))
		s.wrap("  ", 2, hint)
	}
	s.line()
	if hints < len(rule.Hints) {
		s.line(fmt.Sprintf("Next hint: %s explain %s --hint %d", Command(), rule.ID, hints+1))
	} else {
		s.line("That was the last hint. The whole answer: ", Command(), " explain --reference")
	}
	return s.send(w)
}

// Questions writes what an interviewer might ask next, with good replies.
func Questions(w io.Writer) error {
	s := newSheet(w)
	s.line("Answer each one aloud before you read on.")
	for _, rule := range rules.All() {
		s.heading(rule.ID)
		s.wrap("  ", 2, rule.FollowUp.Ask)
		s.wrap("    "+s.paint("A good reply: ", color.Faint), 4, rule.FollowUp.GoodReply)
	}
	return s.send(w)
}

// Command is how the reader can run this program again. go run and go tool keep it in the build cache.
func Command() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go tool grade"
	}
	return "grade"
}
