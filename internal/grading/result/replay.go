package result

import (
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

// Bounds on what is shown of an answer's own code.
const (
	MaxLines = 5  // for a rule
	MaxSteps = 48 // in a replay
)

// A Replay is a failing scenario, played again through the answer's own lines.
type Replay struct {
	Failed bool   `json:"failed"`         // it was seen to go wrong again
	Note   string `json:"note,omitempty"` // how it differs from the run that was judged
	Steps  []Step `json:"steps"`
}

// A Step is a line that ran. One with no line is the scenario's own doing, or stands for steps left out.
type Step struct {
	Time   string `json:"time,omitempty"` // on the fake clock, since Do was called
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Source string `json:"source,omitempty"`
	Note   string `json:"note,omitempty"`   // what came of it
	Wrong  string `json:"wrong,omitempty"`  // what the statement asks instead, at the step where that shows
	Marked bool   `json:"marked,omitempty"` // one of the rule's lines speaks of this step
}

// A Source is the text of a graded file, for pages to show.
type Source struct {
	File  string   `json:"file"`
	Lines []string `json:"lines"`
	Cut   bool     `json:"cut,omitempty"` // it goes on past these lines
}

// SourceOf returns a file as it was graded. Result.Tame bounds it.
func SourceOf(file *submission.File) Source {
	return Source{File: file.Name, Lines: strings.Split(strings.TrimRight(file.Text, "\n"), "\n")}
}
