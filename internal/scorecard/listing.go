package scorecard

import (
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/result"
)

// mostLines is more than anyone writes in an interview. Past it, only marked lines are listed.
const mostLines = 400

type listing struct{ File, Text string }

// Listings returns each file with its lines numbered, and marked with the rules that point at them.
func (s Sheet) Listings() (listings []listing) {
	if s.Code == nil {
		return nil
	}
	listed := 0
	for i, file := range s.Code.Files {
		name := s.Submission.Files[i] // as the result spells it, in its lines too
		var text strings.Builder
		number := 0
		for line := range strings.Lines(file.Text) {
			number++
			listed++
			marks := s.marksOn(name, number)
			if listed <= mostLines || len(marks) > 0 {
				text.WriteString(numbered(number, line, marks))
			} else if listed == mostLines+1 {
				text.WriteString("   …\n")
			}
		}
		if text.Len() > 0 {
			listings = append(listings, listing{name, text.String()})
		}
	}
	return listings
}

func numbered(number int, line string, marks []string) string {
	const longest = 200
	code := result.PlainCode(strings.TrimRight(line, "\r\n"), longest)
	if len(marks) == 0 {
		return strings.TrimRight(fmt.Sprintf("  %3d  %s", number, code), " ") + "\n"
	}
	return fmt.Sprintf("> %3d  %s  // ← %s\n", number, code, strings.Join(marks, ", "))
}

func (s Sheet) marksOn(file string, number int) (marks []string) {
	for _, problem := range s.Problems {
		if problem.File == file && problem.Line == number {
			return []string{"see above"}
		}
	}
	for _, rule := range s.Rules {
		for _, line := range rule.Lines {
			if line.File == file && line.Line == number && !slices.Contains(marks, rule.ID) {
				marks = append(marks, rule.ID)
			}
		}
	}
	return marks
}
