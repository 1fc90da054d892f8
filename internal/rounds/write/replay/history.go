package replay

import (
	"slices"
	"time"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// A history is a recording, read as steps.
type history struct {
	sites  []instrument.Site
	steps  []*step
	marks  []mark
	called map[int]bool // the functions, by site, from which fn was called, however indirectly

	frames  map[int]*frame
	latest  map[int]*frame // by the site of the function
	current *frame         // whose code ran last
	run     int            // that a frame with no caller belongs to
	calling map[int]*frame // by run, while fn is running
	started []*step        // go statements whose function has not begun
	setters map[place]*setter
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

// A place is one instance of a variable.
type place struct {
	instrument.Variable
	frame *frame
}

// A mark is something that the probe did or saw.
type mark struct {
	scenario.Event
	before int   // the index of the next step
	step   *step // that was running, if any
}

const noRun = -1

// readHistory is safe on any events.
func readHistory(sites []instrument.Site, events []scenario.Event) *history {
	h := &history{
		sites: sites, run: noRun, called: map[int]bool{},
		frames: map[int]*frame{}, latest: map[int]*frame{}, calling: map[int]*frame{}, setters: map[place]*setter{},
	}
	for i, site := range sites {
		if site.Kind == instrument.Declared {
			h.assign(&step{Site: &sites[i], site: i, index: -1, frame: &frame{run: noRun}})
		}
	}
	for _, e := range events {
		switch {
		case e.Kind >= scenario.RunBegan:
			h.mark(e)
		case e.Number < 0 || e.Number >= len(sites):
		case e.Kind == scenario.Entered:
			h.enter(e)
		case h.frames[e.Owner] != nil:
			h.advance(h.frames[e.Owner], e)
		}
	}
	return h
}

func (h *history) mark(e scenario.Event) {
	switch e.Kind {
	case scenario.RunBegan:
		h.run = e.Owner
		h.current = nil
	case scenario.RunEnded:
		h.run = noRun
		h.current = nil
	case scenario.CallBegan:
		h.calling[e.Owner] = h.current
	case scenario.CallEnded:
		h.current = h.calling[e.Owner]
		if h.current != nil {
			h.current.since = e.Time
		}
	}
	m := mark{Event: e, before: len(h.steps)}
	if h.current != nil && e.Kind != scenario.ContextCancelled {
		m.step = h.current.last
		m.step.callsFn = m.step.callsFn || e.Kind == scenario.CallBegan
	}
	for s := m.step; s != nil && e.Kind == scenario.CallBegan; s = s.frame.caller {
		if h.called[s.frame.function] && s != m.step {
			break // so were its callers, and a recursion may be deep
		}
		h.called[s.frame.function] = true
	}
	h.marks = append(h.marks, m)
}

func (h *history) enter(e scenario.Event) {
	f := &frame{function: e.Number, run: h.run, branches: map[int]*step{}, since: e.Time}
	starter := slices.IndexFunc(h.started, func(s *step) bool { return s.Function == h.sites[e.Number].Function })
	switch {
	case starter >= 0:
		f.caller = h.started[starter]
		f.apart = true
		h.started = slices.Delete(h.started, starter, starter+1)
	case h.current != nil:
		f.caller = h.current.last
		f.apart = e.Time != h.current.since // a timer called it
	}
	if f.caller != nil {
		f.run = f.caller.frame.run
		if !f.apart {
			f.caller.callees = append(f.caller.callees, f)
		}
	}
	h.frames[e.Owner] = f
	h.latest[f.function] = f
	h.current = f
	h.assign(h.begin(f, e))
}

// advance takes an event in a frame that has begun.
func (h *history) advance(f *frame, e scenario.Event) {
	h.current = f
	f.last.waited += e.Time - f.since
	f.since = e.Time
	switch e.Kind {
	case scenario.Reached:
		h.begin(f, e)
	case scenario.Took:
		if f.last.site != e.Number || f.last.taken {
			h.begin(f, e)
		}
		f.last.taken = true
	case scenario.Assigned:
		h.assign(f.last)
	case scenario.Valued:
		f.last.values = append(f.last.values, e.Text)
	case scenario.Left:
		h.current = nil
		if f.caller != nil {
			h.current = f.caller.frame
		}
		if f.caller != nil && !f.apart {
			h.current.since = e.Time
		}
	}
}

func (h *history) begin(f *frame, e scenario.Event) *step {
	site := &h.sites[e.Number]
	if f.last != nil && f.last.site == e.Number && site.Kind == instrument.Loop && !f.last.taken {
		return f.last // a loop is reached as a statement, and at once again in its condition
	}
	s := &step{
		Site: site, site: e.Number, index: len(h.steps), frame: f, time: e.Time,
		within: f.branches[site.Within], guard: f.guard,
	}
	h.steps = append(h.steps, s)
	f.last = s
	h.readInputs(s, site.Reads, false)
	h.readInputs(s, site.Holders, true)
	for _, variable := range site.MayWrite {
		h.add(s, variable, true)
	}
	for _, variable := range site.Alters {
		h.add(s, variable, false)
	}
	switch site.Kind {
	case instrument.Return:
		f.returned = s
	case instrument.Go:
		h.started = append(h.started, s)
	case instrument.Condition, instrument.Loop, instrument.Choice, instrument.Case:
		f.branches[e.Number] = s
	}
	if site.Jumps || site.Kind == instrument.Loop {
		f.guard = s
	}
	if len(site.Shown) == 0 && site.Kind != instrument.Function {
		h.assign(s) // no event will say when
	}
	return s
}

func (h *history) readInputs(s *step, variables []instrument.Variable, holder bool) {
	for _, variable := range variables {
		if set := h.setters[h.placeOf(s, variable)]; set != nil {
			s.inputs = append(s.inputs, input{set, holder})
		}
	}
}

func (h *history) assign(s *step) {
	for _, variable := range s.Writes {
		h.setters[h.placeOf(s, variable)] = &setter{step: s}
	}
}

// add notes a setter that does not undo those before it.
func (h *history) add(s *step, variable instrument.Variable, passed bool) {
	at := h.placeOf(s, variable)
	h.setters[at] = &setter{step: s, earlier: h.setters[at], passed: passed}
}

// placeOf finds the frame that a variable lives in. For a closure that is most often among its callers.
func (h *history) placeOf(s *step, variable instrument.Variable) place {
	if variable.Function == instrument.None {
		return place{Variable: variable}
	}
	const deepest = 8
	for depth := 0; s != nil && depth < deepest; depth++ {
		if s.frame.function == variable.Function {
			return place{variable, s.frame}
		}
		s = s.frame.caller
	}
	return place{variable, h.latest[variable.Function]}
}

// find returns a mark of a run, or nil.
func (h *history) find(kind scenario.EventKind, run, number int) *mark {
	for i, m := range h.marks {
		if m.Kind == kind && m.Owner == run && m.Number == number {
			return &h.marks[i]
		}
	}
	return nil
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
