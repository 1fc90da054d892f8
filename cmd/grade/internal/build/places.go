package build

import (
	"errors"
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/grader/scenario"
)

// place matches a position as the compiler and the runtime print it.
var place = regexp.MustCompile(`(?:` + sourceDir + `/|\./)?\bfile(\d+)\.go:(\d+)(?::\d+)?`)

// locate returns the file and line of a match of place. The file is nil for the adapter.
func (p *Program) locate(match []string) (*submission.File, int) {
	i, _ := strconv.Atoi(match[1])
	line, _ := strconv.Atoi(match[2])
	if i >= len(p.source.Files) {
		return nil, line
	}
	return p.source.Files[i], line
}

var errWrapSignature = errors.New("the signature of Wrap is wrong")

// diagnose turns the compiler's output into problems in the candidate's own files.
func (p *Program) diagnose(output string) error {
	var problems []submission.Problem
	inAdapter := map[int]bool{}
	for message := range strings.SplitSeq(strings.ReplaceAll(output, "\n\t", "; "), "\n") {
		match := place.FindStringSubmatch(message)
		if match == nil || !strings.HasPrefix(message, match[0]) {
			continue
		}
		if file, line := p.locate(match); file != nil {
			problems = append(problems, file.AtLine(line, p.withOwnNames(strings.TrimPrefix(message, match[0]+": "))))
		} else {
			inAdapter[line] = true
		}
	}
	switch {
	case len(problems) > 0:
		return &submission.Fault{Problems: problems}
	case inAdapter[doLine]:
		problem, _ := p.source.Declaration("Do")
		problem.Message = "Do has the wrong signature; want " + scenario.DoSignature
		return &submission.Fault{Problems: []submission.Problem{problem}}
	case inAdapter[wrapLine]:
		return errWrapSignature
	case strings.Contains(output, "too large") || strings.Contains(output, "stack overflow"):
		return submission.Broken("it is too large or too deeply nested for the compiler")
	}
	return fmt.Errorf("the compiler failed: %.1000s", output)
}

func (p *Program) withOwnNames(message string) string {
	return place.ReplaceAllStringFunc(message, func(text string) string {
		if file, line := p.locate(place.FindStringSubmatch(text)); file != nil {
			return fmt.Sprint(file.Name, ":", line)
		}
		return text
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
		if file, line := p.locate(match); file != nil && len(lines) < enough {
			if at := pinpoint(file, line); !slices.Contains(lines, at) {
				lines = append(lines, at)
			}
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
