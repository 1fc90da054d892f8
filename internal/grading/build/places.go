package build

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

// place matches a position as the compiler and the runtime print it.
var place = regexp.MustCompile(`(?:` + sourceDir + `/|\.[/\\])?\bfile(\d+)\.go:(\d+)(?::\d+)?`)

// locate returns the file and line of a match of place. The file is nil for the adapter.
func (p *Program) locate(match []string) (*submission.File, int) {
	i, _ := strconv.Atoi(match[1])
	line, _ := strconv.Atoi(match[2])
	if i >= len(p.source.Files) {
		return nil, line
	}
	return p.source.Files[i], line
}

// WithOwnNames puts the names of the submission's files, as handed in, into a message.
func (p *Program) WithOwnNames(message string) string {
	return place.ReplaceAllStringFunc(message, func(text string) string {
		file, line := p.locate(place.FindStringSubmatch(text))
		if file == nil {
			return text
		}
		return fmt.Sprint(file.Name, ":", line)
	})
}

// Lines returns the submission's innermost line in each stack of a dump or race report.
func (p *Program) Lines(stacks string) (lines []submission.Problem) {
	const enough = 3
	for stack := range strings.SplitSeq(stacks, "\n\n") {
		match := place.FindStringSubmatch(stack)
		if match == nil {
			continue
		}
		file, line := p.locate(match)
		if file == nil {
			continue
		}
		at := pinpoint(file, line)
		if len(lines) < enough && !slices.Contains(lines, at) {
			lines = append(lines, at)
		}
	}
	return lines
}

// pinpoint allows for the compiler, which files an empty endless loop under line 1.
func pinpoint(file *submission.File, line int) submission.Problem {
	for node := range ast.Preorder(file.Syntax) {
		if loop, ok := node.(*ast.ForStmt); ok && line == 1 && len(loop.Body.List) == 0 {
			return file.At(loop.Pos(), "")
		}
	}
	return file.AtLine(line, "")
}
