package replay

import (
	"cmp"
	"slices"
	"time"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// An Answer is the code that was recorded.
type Answer struct {
	*submission.Submission
	Sites []instrument.Site
}

// Explain returns 1 to 5 lines, and the replay if there is one. known is the lines that the judged run gave away.
func (r *Recording) Explain(answer Answer, known []submission.Problem) (lines []submission.Problem, _ *result.Replay) {
	defer func() {
		if recover() != nil { // the verdict is worth more than its replay
			lines = orElse(known, answer, nil)
		}
	}()
	return r.explain(answer, known)
}

func (r *Recording) explain(answer Answer, known []submission.Problem) ([]submission.Problem, *result.Replay) {
	var events []scenario.Event
	if r.trace != nil {
		events = r.trace.Events
	}
	h := readHistory(answer.Sites, events)
	cues := cuesOf(r.rule, r.failure.Finding, r.controls)
	found := r.finding()

	from, located := r.startIn(h, answer, found, known, cues)
	if from.step == nil {
		return orElse(known, answer, cues), nil
	}
	rank := ranking{
		start:    from,
		near:     walkBack(from),
		cues:     cues,
		controls: r.controlOutcomes(answer.Sites),
		policy:   found.Run.Play.Policy,
		figure:   newLength(found),
		least:    leastScore,
	}
	if len(known) > 0 {
		rank.least = leastBesideStack
	}
	lines, marked := r.lines(h, answer, known, rank)

	told := story{history: h, files: answer.Files, run: found.Run, start: from.step, near: rank.near, marked: marked}
	if r.again != nil && located {
		told.wrong = wrongText(r.again)
	}
	return lines, &result.Replay{Failed: r.again != nil, Note: r.note(), Steps: told.fold(told.rows())}
}

// lines returns the known lines and then the best ranked, and the steps that they speak of.
func (r *Recording) lines(
	h *history, answer Answer, known []submission.Problem, rank ranking,
) (lines []submission.Problem, marked []*step) {
	for _, line := range known[:min(len(known), result.MaxLines)] {
		lines = append(lines, line)
		if s := h.lastOn(answer.Files, line); s != nil {
			marked = append(marked, s)
		}
	}
	for _, s := range rank.best(h, result.MaxLines) {
		if len(lines) == result.MaxLines || slices.ContainsFunc(marked, s.sharesLine) {
			continue
		}
		message := s.role(r.exact())
		if s == rank.step {
			message = rank.message
		}
		lines = append(lines, answer.Files[s.File].AtLine(s.Line, message))
		marked = append(marked, s)
	}
	return lines, marked
}

// newLength returns the length of the wrong pause, or 0 if there is none or the pause before was the same.
func newLength(found *evidence.Finding) time.Duration {
	n := found.Event.N
	run := found.Run
	if found.Event.Kind != evidence.PauseLength || n < 1 || n > run.Pauses() {
		return 0
	}
	if n > 1 && run.Pause(n-1) == run.Pause(n) {
		return 0
	}
	return run.Pause(n)
}

// controlOutcomes returns what happened in each passing scenario that was recorded whole.
func (r *Recording) controlOutcomes(sites []instrument.Site) (outcomes []map[outcome]bool) {
	for _, trace := range r.passing {
		if trace != nil && len(trace.Events) < fewEvents {
			outcomes = append(outcomes, readHistory(sites, trace.Events).outcomes())
		}
	}
	return outcomes
}

// finding is the one to look for in the recording, with its run as it went there.
func (r *Recording) finding() *evidence.Finding {
	if r.again != nil || r.trace == nil {
		return cmp.Or(r.again, r.failure.Finding)
	}
	found := *r.failure.Finding
	play := model.NewPlay(r.scenario(), r.trace, nil)
	found.Run = play.Run(min(found.Run.Index, len(play.Runs)-1))
	if r.sampled() {
		found.Event.N = min(found.Event.N, found.Run.Pauses())
	}
	return &found
}

// exact reports whether the replay went just as the judged run did, so that its numbers fit the report's.
func (r *Recording) exact() bool {
	judged := r.failure.Finding
	if r.again == nil || r.again.Message != judged.Message || r.again.Event != judged.Event {
		return false
	}
	sameTimes := func(a, b scenario.Call) bool { return a.Start == b.Start }
	return slices.EqualFunc(r.again.Run.Calls, judged.Run.Calls, sameTimes)
}

// startIn returns where to start, and whether that is where the finding shows.
func (r *Recording) startIn(
	h *history, answer Answer, found *evidence.Finding, known []submission.Problem, cues cues,
) (from start, located bool) {
	for _, line := range known {
		from = h.startOnLine(answer.Files, line)
		if from.step != nil {
			return from, true
		}
	}
	// If it did not go wrong again, then only a pause is sure to be what it was in the judged run.
	if r.again != nil || found.Event.Kind == evidence.PauseLength {
		from = h.startOf(found, r.exact())
		if from.step != nil {
			return from, true
		}
	}
	if r.failure.Fatal {
		cues = nil
	}
	return h.startOnCue(cues), false
}

// orElse returns the known lines or, with nothing recorded, those that name a cue, or else the head of Do.
func orElse(known []submission.Problem, answer Answer, cues cues) []submission.Problem {
	if len(known) > 0 {
		return known
	}
	var lines []submission.Problem
	for _, site := range answer.Sites {
		word := cues.in(&site)
		if word != "" && len(lines) < result.MaxLines {
			lines = append(lines, answer.Files[site.File].AtLine(site.Line, word+" is used here"))
		}
	}
	if len(lines) > 0 {
		return slices.Compact(lines)
	}
	head, _ := answer.Declaration("Do")
	head.Message = "Do starts here; the run could not be followed any further"
	return []submission.Problem{head}
}
