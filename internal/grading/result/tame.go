package result

import (
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/submission"
)

// Limits for Plain, in bytes.
const (
	outputLine = 100
	short      = 160
	long       = 400
)

const (
	maxProblems    = 10
	maxOutputLines = 8
	maxDiffLines   = 500      // room for a rewrite of the whole file
	maxSource      = 48 << 10 // bytes in all
)

// Tame applies Plain to all in r that came from the submission, and bounds its size.
func (r *Result) Tame() {
	r.Submission.Name = Plain(r.Submission.Name, long)
	for i, name := range r.Submission.Files {
		r.Submission.Files[i] = Plain(name, short)
	}
	r.Submission.PassedOver = tameProblems(r.Submission.PassedOver, maxProblems)
	r.Problems = tameProblems(r.Problems, maxProblems)
	r.Sources = tameSources(r.Sources)
	for i := range r.Rules {
		r.Rules[i].tame()
	}
	for i := range r.UnfairTests {
		r.UnfairTests[i].tame()
	}
	if r.Reading != nil {
		r.Reading.FirstExample.Breakdown = Plain(r.Reading.FirstExample.Breakdown, long)
	}
	if r.Fix != nil {
		r.Fix.tame()
	}
}

func (r *Rule) tame() {
	r.Message = Plain(r.Message, long)
	r.Lines = tameProblems(r.Lines, MaxLines)
	for i := range r.Faults {
		fault := &r.Faults[i]
		fault.CaughtBy = Plain(fault.CaughtBy, short)
		fault.Hint = Plain(fault.Hint, long)
	}
	if r.Scenario != nil {
		r.Scenario.Output = tameOutput(r.Scenario.Output)
		for i := range r.Scenario.Timeline {
			row := &r.Scenario.Timeline[i]
			row.Want = Plain(row.Want, short)
			row.Got = Plain(row.Got, short)
		}
	}
	if r.Replay != nil {
		r.Replay.tame()
	}
}

func (r *Replay) tame() {
	r.Note = Plain(r.Note, long)
	r.Steps = r.Steps[:min(len(r.Steps), MaxSteps)]
	for i := range r.Steps {
		step := &r.Steps[i]
		for _, text := range []*string{&step.File, &step.Source, &step.Note, &step.Wrong} {
			*text = Plain(*text, short)
		}
	}
}

func (u *UnfairTest) tame() {
	u.Name = Plain(u.Name, short)
	u.At = tameProblem(u.At)
	u.Output = tameOutput(u.Output)
}

// tame covers the tickets too, since a hand-in can bring its own pack.
func (f *Fix) tame() {
	for i := range f.Tickets {
		f.Tickets[i].Text = Plain(f.Tickets[i].Text, long)
	}
	if f.Change == nil {
		return
	}
	if len(f.Change.Diff) > maxDiffLines {
		f.Change.Diff = slices.Concat(f.Change.Diff[:maxDiffLines], []string{"…"})
	}
	for i, line := range f.Change.Diff {
		f.Change.Diff[i] = PlainCode(line, short)
	}
}

func tameProblem(p submission.Problem) submission.Problem {
	p.File = Plain(p.File, short)
	p.Source = Plain(p.Source, short)
	p.Message = Plain(p.Message, long)
	return p
}

func tameProblems(problems []submission.Problem, most int) (tame []submission.Problem) {
	for _, p := range problems[:min(len(problems), most)] {
		tame = append(tame, tameProblem(p))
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
		lines = append(lines, Plain(strings.TrimSuffix(line, "\n"), outputLine))
	}
	return strings.Join(lines, "\n")
}

func tameSources(sources []Source) (tame []Source) {
	const perLine = 16 // so that empty lines count too
	room := maxSource
	for _, source := range sources {
		kept := Source{File: Plain(source.File, short), Lines: []string{}, Cut: source.Cut}
		for _, line := range source.Lines {
			if room <= 0 {
				kept.Cut = true
				break
			}
			line = PlainCode(line, long)
			kept.Lines = append(kept.Lines, line)
			room -= len(line) + perLine
		}
		tame = append(tame, kept)
	}
	return tame
}
