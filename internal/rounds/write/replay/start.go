package replay

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// A start is the step at which a finding shows, and from which the walk goes backwards.
type start struct {
	step    *step
	also    []*step // that share in it, such as the other half of a wait
	nearby  []*step // that ran just before or around it
	message string
	leaning leaning
}

// end is the index of the last step that can have had a part in the start.
func (from start) end() int {
	last := from.step
	for len(last.callees) > 0 {
		last = last.callees[len(last.callees)-1].last
	}
	end := last.index
	for _, s := range from.also {
		end = max(end, s.index)
	}
	return end
}

// A leaning says how much the walk trusts the values that the start read, and how much the conditions that led to it.
type leaning struct{ values, conditions float64 }

var (
	toValues     = leaning{values: 1, conditions: 0.65}
	toConditions = leaning{values: 0.55, conditions: 1}
	toBoth       = leaning{values: 0.9, conditions: 0.9}
)

// startOf returns where a finding shows. Its step is nil if the recording does not have it.
// numbered says whether the message may name the call or pause, which it must not if chance chose that.
func (h *history) startOf(found *evidence.Finding, numbered bool) start {
	run := found.Run.Index
	n := found.Event.N
	name := func(noun string) string {
		if numbered {
			return fmt.Sprint(noun, " ", n)
		}
		return "a " + noun
	}
	switch found.Event.Kind {
	case evidence.PauseLength:
		return h.waitIn(run, n, name("pause")+" was waited here", toValues)
	case evidence.ExtraWait:
		return h.waitFrom(run, n)
	case evidence.ExtraCall:
		return h.at(scenario.CallBegan, run, n, n-1, name("call")+" was made here", toConditions)
	case evidence.CallByWrap:
		return h.at(scenario.WrapCalled, 0, 0, 0, "this call was made while Wrap ran", toConditions)
	case evidence.CallInput:
		return h.at(scenario.CallBegan, run, n, n-1, name("call")+" was made here", toValues)
	case evidence.EarlyReturn:
		return h.wayOut(found, toConditions)
	case evidence.WrongResult:
		return h.wayOut(found, toBoth)
	case evidence.RetryIfInput:
		return h.at(scenario.RetryIfRan, run, n, n, "RetryIf was called here", toBoth)
	case evidence.HookInput:
		return h.at(scenario.OnRetryRan, run, n, n, "OnRetry was called here", toValues)
	case evidence.ExtraHook:
		return h.at(scenario.OnRetryRan, run, n, n, "OnRetry was called here", toConditions)
	case evidence.MissingHook:
		return h.missingHook(run, n)
	}
	return start{}
}

// missingHook starts from a test that names OnRetry, or else from the wait that came without it.
func (h *history) missingHook(run, n int) start {
	steps := h.afterCall(run, n)
	for _, s := range steps {
		if s.Kind == instrument.Condition && slices.Contains(s.Words, "OnRetry") {
			return start{step: s, nearby: steps, message: s.role(false), leaning: toValues}
		}
	}
	return h.waitIn(run, n, "a pause was waited here", toConditions)
}

// at starts from the step that called into the probe. after is the call that came before.
func (h *history) at(kind scenario.EventKind, run, n, after int, message string, lean leaning) start {
	m := h.find(kind, run, n)
	if m == nil {
		return start{}
	}
	return start{step: m.step, nearby: h.afterCall(run, after), message: message, leaning: lean}
}

// waitIn starts from the longest wait after call n.
func (h *history) waitIn(run, n int, message string, lean leaning) start {
	steps := h.afterCall(run, n)
	waits := h.waitsAmong(steps, run, n)
	if len(waits) == 0 {
		waits = slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !s.Blocks || s.waited > 0 })
	}
	if len(waits) == 0 {
		return h.at(scenario.CallBegan, run, n+1, n, "fn was called again here, with no wait before it", toConditions)
	}
	longest := slices.MaxFunc(waits, func(a, b *step) int { return cmp.Compare(a.waited, b.waited) })
	return start{step: longest, also: waits, nearby: steps, message: message, leaning: lean}
}

// waitsAmong returns the steps after call n in which time passed, but not those that only waited for the next call.
func (h *history) waitsAmong(steps []*step, run, n int) []*step {
	next := h.find(scenario.CallBegan, run, n+1)
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool {
		return s.waited == 0 || next != nil && s.time == next.Time
	})
}

// waitFrom starts from the last wait in the first gap that has one, from call n on.
func (h *history) waitFrom(run, n int) start {
	for ; n == 0 || h.find(scenario.CallEnded, run, n) != nil; n++ {
		steps := h.afterCall(run, n)
		if waits := h.waitsAmong(steps, run, n); len(waits) > 0 {
			return start{step: waits[len(waits)-1], nearby: steps, message: "Do waited here", leaning: toConditions}
		}
	}
	return start{}
}

// wayOut starts from the return statement that ended a run, past any that only hand its results on.
func (h *history) wayOut(found *evidence.Finding, lean leaning) start {
	run := found.Run.Index
	ended := h.find(scenario.RunEnded, run, 0)
	steps := h.between(h.find(scenario.RunBegan, run, 0), ended)
	if ended == nil || len(steps) == 0 {
		return start{}
	}
	nearby := h.afterCall(run, len(found.Run.Calls))
	last := steps[0].frame.returned
	if last == nil || !found.Run.Returned() {
		return start{step: steps[len(steps)-1], nearby: nearby, message: "the last line that ran", leaning: lean}
	}
	for last.Forwards && len(last.callees) > 0 {
		inner := last.callees[len(last.callees)-1].returned
		if inner == nil || len(h.called) > 0 && !h.called[inner.frame.function] {
			break // a helper only made the results
		}
		if inner.Forwards && inner.callsFn {
			break
		}
		last = inner
	}
	return start{step: last, nearby: nearby, message: "Do returned from here", leaning: lean}
}

// startOnLine starts from a line that a stack names.
func (h *history) startOnLine(files []*submission.File, line submission.Problem) start {
	s := h.lastOn(files, line)
	if s == nil {
		return start{}
	}
	return start{step: s, nearby: h.sinceCall(s.index), message: line.Message, leaning: toBoth}
}

// lastOn returns the last statement that ran on a line, or nil. Of a loop that spun, it returns the first turn.
func (h *history) lastOn(files []*submission.File, line submission.Problem) *step {
	onLine := func(s *step) bool {
		return s.Kind != instrument.Function && s.Line == line.Line && files[s.File].Name == line.File
	}
	for i, s := range slices.Backward(h.steps) {
		if !onLine(s) {
			continue
		}
		lately := h.sinceCall(i)
		first := slices.IndexFunc(lately, onLine)
		if first >= 0 && h.find(scenario.Abandoned, 0, 0) != nil {
			return lately[first]
		}
		return s
	}
	return nil
}

// sinceCall returns the steps that led up to one, from the last call of fn before it.
func (h *history) sinceCall(index int) []*step {
	from := index
	for from > 0 && !h.steps[from-1].callsFn {
		from--
	}
	return h.steps[from:index]
}

// startOnCue starts from the last step that names what the rule is about, or else from the very last.
func (h *history) startOnCue(cues cues) start {
	for _, s := range slices.Backward(h.steps) {
		word := cues.in(s.Site)
		if word != "" && s.Kind != instrument.Function {
			return start{step: s, nearby: h.steps, message: word + " was used here", leaning: toBoth}
		}
	}
	if len(h.steps) == 0 {
		return start{}
	}
	return start{step: h.steps[len(h.steps)-1], message: "the last line that ran", leaning: toBoth}
}
