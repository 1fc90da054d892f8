package replay

import (
	"time"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// A history is a recording, read as steps.
type history struct {
	sites  []instrument.Site
	steps  []*step
	marks  []*mark
	first  map[markName]*mark
	called map[int]bool // the functions, by site, from which fn was called, however indirectly
}

// A step is one time that a site ran.
type step struct {
	*instrument.Site
	site    int
	index   int // in history.steps; a declaration of the package has none
	frame   *frame
	time    time.Duration
	waited  time.Duration
	taken   bool
	callsFn bool
	values  []string // as in Site.Shown

	inputs  []input
	within  *step    // the branch that it ran under
	guard   *step    // the last one before it in its frame that could have skipped it
	callees []*frame // the answer's own functions that it called
}

// An input is a variable as a step found it.
type input struct {
	*setter
	holder bool // the step only took a Policy's field from it
}

// A setter is a step that set a variable, changed what it holds, or passed up the chance.
type setter struct {
	step    *step
	earlier *setter // that still counts
	passed  bool
}

// A frame is one call of a function.
type frame struct {
	function int
	run      int
	caller   *step // or the go statement
	apart    bool  // nothing waits for it to return
	last     *step
	returned *step
	guard    *step
	branches map[int]*step // the latest step of each site that decides on others
	since    time.Duration // when it last did anything
}

// A mark is something that the probe did or saw.
type mark struct {
	scenario.Event
	before int   // the index of the next step
	step   *step // that was running, if any
}

type markName struct {
	kind        scenario.EventKind
	run, number int
}

// find returns a mark of a run, or nil.
func (h *history) find(kind scenario.EventKind, run, number int) *mark {
	return h.first[markName{kind, run, number}]
}

// between returns a run's steps from one mark to another. Without the second, it goes to the end of the run.
func (h *history) between(from, to *mark) (steps []*step) {
	if from == nil {
		return nil
	}
	if to == nil {
		to = h.find(scenario.RunEnded, from.Owner, 0)
	}
	end := len(h.steps)
	if to != nil {
		end = max(to.before, from.before)
	}
	for _, s := range h.steps[from.before:end] {
		if s.frame.run == from.Owner {
			steps = append(steps, s)
		}
	}
	return steps
}

// afterCall returns a run's steps from the end of call n, or its own start for 0, up to the next call.
func (h *history) afterCall(run, n int) []*step {
	from := h.find(scenario.CallEnded, run, n)
	if n == 0 {
		from = h.find(scenario.RunBegan, run, 0)
	}
	return h.between(from, h.find(scenario.CallBegan, run, n+1))
}
