package build

import (
	"errors"
	"regexp"
	"strings"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/toolchain"
)

var errWrapSignature = errors.New("the signature of Wrap is wrong")

var (
	// machineError is a message that may have a place in the submission, and yet is not about it.
	// The screen allows only packages that exist, and these words of the system's end a line.
	machineError = regexp.MustCompile(`(?m)^\S+\.go:\d+:\d+: could not import |` +
		`: (no space left on device|disk quota exceeded|file too large|input/output error)$`)

	overwhelmed = regexp.MustCompile(`too large|stack overflow`)
	unlinkable  = regexp.MustCompile(`too much data|(?m:^)main\.\S+: `)
)

// diagnose turns a tool's failure into a fault of the submission's, if what it printed is evidence of one.
func (p *Program) diagnose(failure *toolchain.Failure) error {
	if !failure.State.Exited() || machineError.MatchString(failure.Output) {
		return failure
	}
	problems, inAdapter := p.problemsIn(failure.Output)
	switch {
	case len(problems) > 0:
		return &submission.Fault{Problems: problems}
	case inAdapter[doLine]:
		problem, _ := p.source.Declaration("Do")
		problem.Message = submission.OtherSignature + "; want " + scenario.DoSignature
		return &submission.Fault{Problems: []submission.Problem{problem}}
	case inAdapter[wrapLine]:
		return errWrapSignature
	case unlinkable.MatchString(failure.Output):
		return inDoubt(submission.Broken("it cannot be linked: %s", failure.Output))
	case overwhelmed.MatchString(failure.Output):
		return inDoubt(submission.Broken("it is too large or too deeply nested for the compiler"))
	}
	return failure
}

// problemsIn returns the compiler's messages about the candidate's own files, and the adapter's lines that have any.
func (p *Program) problemsIn(output string) (problems []submission.Problem, inAdapter map[int]bool) {
	inAdapter = map[int]bool{}
	for message := range strings.SplitSeq(strings.ReplaceAll(output, "\n\t", "; "), "\n") {
		match := place.FindStringSubmatch(message)
		if match == nil || !strings.HasPrefix(message, match[0]) {
			continue
		}
		file, line := p.locate(match)
		if file == nil {
			inAdapter[line] = true
			continue
		}
		text := p.WithOwnNames(strings.TrimPrefix(message, match[0]+": "))
		problems = append(problems, file.AtLine(line, text))
	}
	return problems, inAdapter
}
