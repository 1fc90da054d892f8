// Package scorecard writes the interviewer's sheet: half the mark for the
// code, and half for the questions asked before writing it.
package scorecard

import (
	_ "embed"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"example.com/retrykata/cmd/grade/internal/report"
	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/grader/rules"
)

const (
	half          = 50
	wanted        = 3 // questions
	mostFollowUps = 3 // from rules, before the one on idempotency
)

type topic struct {
	Name, Question string
	StandIn        bool
}

var topics = []topic{
	{"last-error", "What comes back after the last failure?", false},
	{"jitter", "Should there be jitter?", false},
	{"cap", "Is there a cap on the pause?", false},
	{"cancellation", "Can the caller cancel?", true},
	{"idempotency", "Is the operation safe to repeat?", true},
	{"other", "Another good question", true},
}

var idempotency = rules.Question{
	Ask: "The call is a payment, and it timed out. Is it safe to retry?",
	GoodReply: "Not as it stands: it may have gone through. Retry only what is idempotent, " +
		"or send one idempotency key with every attempt so that the server charges once.",
}

// Names lists what ParseAsked accepts.
func Names() (names []string) {
	for _, t := range topics {
		names = append(names, t.Name)
	}
	return append(names, "none")
}

// Asked is the questions that a candidate asked.
type Asked struct{ names []string }

// ParseAsked checks the names of questions.
func ParseAsked(names []string) (*Asked, error) {
	asked := &Asked{}
	for _, name := range names {
		if name = strings.TrimSpace(name); !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("unknown question %q in --asked; the valid ones are %s", name, strings.Join(Names(), ", "))
		}
		if name != "none" && !asked.Has(name) {
			asked.names = append(asked.names, name)
		}
	}
	return asked, nil
}

// Has reports whether a question was asked. a may be nil.
func (a *Asked) Has(name string) bool { return a != nil && slices.Contains(a.names, name) }

// Count is how many of the questions count.
func (a *Asked) Count() int { return min(len(a.names), wanted) }

// Mark is the questions' half of the mark.
func (a *Asked) Mark() int { return share(a.Count(), wanted) }

func share(got, most int) int { return (half*got + most/2) / most }

type sheet struct {
	*result.Result
	Asked  *Asked
	Topics []topic
}

func (s sheet) CodeMark() int { return share(s.Score, s.MaxScore) }
func (s sheet) Total() int    { return s.CodeMark() + s.Asked.Mark() }

// FollowUps starts from what went wrong. If little did, it goes beyond the core.
func (s sheet) FollowUps() (questions []rules.Question, err error) {
	ids := s.FixOrder[:min(len(s.FixOrder), mostFollowUps)]
	if len(ids) == 0 {
		ids = []string{"jitter", "cancel-during-pause"}
	}
	for _, id := range ids {
		rule, err := rules.Find(id)
		if err != nil {
			return nil, err
		}
		questions = append(questions, rule.FollowUp)
	}
	return append(questions, idempotency), nil
}

//go:embed sheet.md.tmpl
var layout string

// Write writes the sheet. With asked nil, that half is left open.
func Write(w io.Writer, r *result.Result, asked *Asked) error {
	markup := regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#]|://")
	plain := func(text string) string { return markup.ReplaceAllString(text, `\$0`) }
	page, err := template.New("").Funcs(template.FuncMap{"plain": plain, "headline": report.Headline}).Parse(layout)
	if err != nil {
		return err
	}
	return page.Execute(w, sheet{r, asked, topics})
}
