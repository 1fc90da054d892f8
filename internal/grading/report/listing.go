package report

import (
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// A listing is a graded file, with what the failed rules say of its lines.
type listing struct {
	result.Source
	Rows []listedLine
}

type listedLine struct {
	Number int
	Text   string
	Marks  []lineMark
}

type lineMark struct{ Rule, Message string }

// listings returns the files to show on a page: none, unless a line is marked.
func listings(r *result.Result) (files []listing) {
	marks := map[submission.Problem][]lineMark{}
	for _, rule := range r.ToFix() {
		for _, line := range rule.Lines {
			at := submission.Problem{File: line.File, Line: line.Line}
			marks[at] = append(marks[at], lineMark{rule.ID, line.Message})
		}
	}
	if len(marks) == 0 {
		return nil
	}
	for _, source := range r.Sources {
		file := listing{Source: source}
		for i, text := range source.Lines {
			at := submission.Problem{File: source.File, Line: i + 1}
			file.Rows = append(file.Rows, listedLine{at.Line, text, marks[at]})
		}
		files = append(files, file)
	}
	return files
}
