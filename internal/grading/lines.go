package grading

import (
	"slices"
	"strings"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/build"
	"example.com/retrykata/internal/grading/play"
	"example.com/retrykata/internal/grading/screen"
	"example.com/retrykata/internal/grading/submission"
)

// knownLines returns the lines that a failed run gave away with no replay: by its stacks, or by ending the process.
func knownLines(s *submission.Submission, program *build.Program, failure *judge.Failure) []submission.Problem {
	played := failure.Run.Play
	stacks := failure.Evidence().Stack
	switch {
	case strings.Contains(failure.Message, play.ExitedDetail):
		return saying("this ends the whole process", screen.Exits(s))
	case played.Race != "" && stacks == played.Race:
		return saying("the race detector's report names this line", program.Lines(stacks))
	case played.Leak != "" && failure.Stack != "":
		return leakLines(program, stacks)
	case strings.HasPrefix(stacks, "panic: "), failure.Run.Ending == scenario.Panicked:
		return saying("it panicked here", program.Lines(stacks))
	case failure.Run.Ending == scenario.Passed:
		return nil // the stack is that of fn's own panic
	case failure.Run.Ending == scenario.Exited:
		return saying("the goroutine ended here", program.Lines(stacks))
	case played.Abort == scenario.Killed:
		return saying("it was here at the end", program.Lines(stacks))
	case failure.Event.Kind == evidence.Elsewhere:
		return saying("a goroutine was waiting here", program.Lines(stacks))
	}
	return nil
}

// leakLines returns where each goroutine that was left had got to, and where it was started.
func leakLines(program *build.Program, stacks string) (lines []submission.Problem) {
	for stack := range strings.SplitSeq(stacks, "\n\n") {
		running, creator, _ := strings.Cut(stack, "\ncreated by ")
		started := saying("a goroutine that was left was started here", program.Lines(creator))
		waiting := saying("a goroutine was left here", program.Lines(running))
		for _, line := range slices.Concat(started, waiting) {
			sameLine := func(other submission.Problem) bool {
				return other.File == line.File && other.Line == line.Line
			}
			if !slices.ContainsFunc(lines, sameLine) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func saying(message string, lines []submission.Problem) []submission.Problem {
	for i := range lines {
		lines[i].Message = message
	}
	return lines
}
