package result

import (
	"strconv"
	"strings"
	"unicode"

	"example.com/retrykata/internal/grading/submission"
)

// Plain makes a stranger's text safe to show: one line of valid UTF-8, of about
// limit bytes at most, with control characters written out as escapes.
func Plain(text string, limit int) string {
	var plain strings.Builder
	for _, r := range text {
		if plain.Len() >= limit {
			plain.WriteString("…")
			break
		}
		switch {
		case r == '\t':
			plain.WriteByte(' ')
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point):
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			plain.WriteRune(r)
		}
	}
	// CI logs take these for commands anywhere in a line.
	return Uncommanded(strings.NewReplacer("##[", `#\#[`, "##vso[", `#\#vso[`).Replace(plain.String()))
}

// Uncommanded escapes a line that starts with ::, which a CI log obeys even if it is indented.
func Uncommanded(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

const (
	maxProblems    = 10
	maxOutputLines = 8
	short, long    = 160, 400
)

// Tame applies Plain to all in r that came from the submission, and bounds its size.
func (r *Result) Tame() {
	r.Submission.Name = Plain(r.Submission.Name, long)
	for i, name := range r.Submission.Files {
		r.Submission.Files[i] = Plain(name, short)
	}
	r.Submission.PassedOver = tameProblems(r.Submission.PassedOver, maxProblems)
	if r.Reading != nil {
		r.Reading.FirstExample.Breakdown = Plain(r.Reading.FirstExample.Breakdown, long)
	}
	r.tameTests()
	r.Fix.tame()
	r.Problems = tameProblems(r.Problems, maxProblems)
	r.Sources = tameSources(r.Sources)
	for i := range r.Rules {
		rule := &r.Rules[i]
		rule.Message = Plain(rule.Message, long)
		rule.Lines = tameProblems(rule.Lines, MaxLines)
		rule.Replay.tame()
		if rule.Scenario == nil {
			continue
		}
		for j, row := range rule.Scenario.Timeline {
			rule.Scenario.Timeline[j].Want, rule.Scenario.Timeline[j].Got = Plain(row.Want, short), Plain(row.Got, short)
		}
		rule.Scenario.Output = tameOutput(rule.Scenario.Output)
	}
}

func tameProblems(problems []submission.Problem, most int) (tame []submission.Problem) {
	for _, p := range problems[:min(len(problems), most)] {
		p.File, p.Source, p.Message = Plain(p.File, short), Plain(p.Source, short), Plain(p.Message, long)
		tame = append(tame, p)
	}
	return tame
}

func tameOutput(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		if len(lines) == maxOutputLines {
			lines = append(lines, "…")
			break
		}
		lines = append(lines, Plain(strings.TrimSuffix(line, "\n"), 100))
	}
	return strings.Join(lines, "\n")
}
