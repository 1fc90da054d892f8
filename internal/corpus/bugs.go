package corpus

import (
	"go/format"
	"strings"
)

// A Bug is a slip that the fix round plants in a right answer, its base. Alone,
// it fails one rule and no other. It never changes the base's imports, which
// would point at it. A file in bugs/ is named after the rule, and holds:
//
//	-- symptom --
//	The ticket: what somebody saw in production, with no name from the code.
//
//	The body of a test that shows it, unless no steady test can.
//	-- symptom/base --
//	An edit of that base which brings the symptom about.
type Bug struct {
	Name   string
	Rule   string
	Base   string
	Ticket string
	Test   string // Go, for the example test of a fix pack; may be empty

	edit string
}

// Bugs returns every bug, in a fixed order.
func Bugs() []Bug {
	var bugs []Bug
	for _, name := range list("bugs/*.txtar") {
		symptoms := map[string]string{}
		for _, file := range filesIn(name) {
			symptom, base, isEdit := strings.Cut(file.Name, "/")
			if !isEdit {
				symptoms[symptom] = string(file.Data)
				continue
			}
			ticket, test, _ := strings.Cut(symptoms[symptom], "\n\n")
			bugs = append(bugs, Bug{
				Name:   stem(name) + "/" + file.Name,
				Rule:   stem(name),
				Base:   base,
				Ticket: strings.Join(strings.Fields(ticket), " "),
				Test:   strings.TrimSpace(test),
				edit:   string(file.Data),
			})
		}
	}
	return bugs
}

// Plant returns a base with bugs of its own in it, formatted. It fails if two of them change the same text.
func Plant(base string, bugs ...Bug) (string, error) {
	source := rightAnswer(base)
	for _, bug := range bugs {
		edited, err := apply(bug.edit, source)
		if err != nil {
			return "", err
		}
		source = edited
	}
	formatted, err := format.Source([]byte(source))
	return string(formatted), err
}

// Planted returns each bug alone in its base.
func Planted() []Answer {
	var answers []Answer
	for _, bug := range Bugs() {
		source, err := Plant(bug.Base, bug)
		if err != nil {
			panic(bug.Name + ": " + err.Error())
		}
		answers = append(answers, Answer{Name: bug.Name, Source: source, Rule: bug.Rule, Loses: []string{bug.Rule}})
	}
	return answers
}
