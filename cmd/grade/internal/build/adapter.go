package build

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/retrykata/cmd/grade/internal/submission"
	"example.com/retrykata/grader/scenario"
)

// The submission becomes package main, with this as its last file. That takes
// one run of the compiler, and leaves any main of its own uncalled. The blank
// functions are only type-checked: they prove that Do and Wrap take any type.
const (
	adapterHead = `package main; import (_context "context"; _child "` + childPackage + `"; _probe "example.com/retrykata/grader/probe")` + "\n"
	adapterDo   = `func _(c _context.Context, p Policy, f func(_context.Context) ([]byte, error)) ([]byte, error) { return Do(c, p, f) }; ` +
		`func _graderDo(c _context.Context, p Policy, f _probe.Task) (int, error) { return Do(c, p, f) }` + "\n"
	adapterWrap = `func _(p Policy, f func(_context.Context, []int) ([]byte, error)) { f = Wrap(p, f) }; ` +
		`func _graderWrap(p Policy, f _probe.Lookup) _probe.Lookup { return Wrap(p, f) }` + "\n"
	adapterNoWrap = "var _graderWrap func(Policy, _probe.Lookup) _probe.Lookup\n"
	adapterTail   = "func init() { _child.Main(_probe.NewSubject(_graderDo, _graderWrap)) }\n"

	doLine, wrapLine = 2, 3
)

// Files are compiled under names of our own, since theirs may be anything.
const sourceDir = "submission"

func sourceName(i int) string { return fmt.Sprintf("file%d.go", i) }

var (
	place = regexp.MustCompile(`(?:` + sourceDir + `/|\./)?\bfile(\d+)\.go:(\d+)(?::\d+)?`)

	// A build tag would change the language version, and a line directive the places in messages.
	unwanted = regexp.MustCompile(`^(//go:build|//line |/\*line )`)
)

// sources returns the text of each file to compile. Lines keep their numbers.
func (p *Program) sources(withWrap bool) (texts []string) {
	for _, file := range p.source.Files {
		text := []byte(file.Text)
		for _, group := range file.Syntax.Comments {
			for _, comment := range group.List {
				if unwanted.MatchString(comment.Text) {
					text[file.Offset(comment.Pos())+2] = ' '
				}
			}
		}
		name := file.Syntax.Name
		texts = append(texts, string(text[:file.Offset(name.Pos())])+"main"+string(text[file.Offset(name.End()):]))
	}
	adapter := adapterHead + adapterDo + adapterNoWrap + adapterTail
	if withWrap {
		adapter = adapterHead + adapterDo + adapterWrap + adapterTail
	}
	if !p.source.Declares("main") {
		adapter += "func main() {}\n"
	}
	return append(texts, adapter)
}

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
	seen := map[submission.Problem]bool{}
	for stack := range strings.SplitSeq(stacks, "\n\n") {
		for _, match := range place.FindAllStringSubmatch(stack, 1) {
			if file, line := p.locate(match); file != nil && len(lines) < enough && !seen[file.AtLine(line, "")] {
				seen[file.AtLine(line, "")] = true
				lines = append(lines, file.AtLine(line, ""))
			}
		}
	}
	return lines
}
