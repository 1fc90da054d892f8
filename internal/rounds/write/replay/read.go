package replay

import (
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// A reader makes a history out of events, one at a time.
type reader struct {
	*history
	frames  map[int]*frame
	latest  map[int]*frame     // by the site of the function
	current *frame             // whose code ran last
	run     int                // that a frame with no caller belongs to
	calling map[int]*frame     // by run, while fn is running
	started map[string][]*step // go statements whose function has not begun, by its name
	setters map[place]*setter
}

// A place is one instance of a variable.
type place struct {
	instrument.Variable
	frame *frame
}

const noRun = -1

// readHistory is safe on any events.
func readHistory(sites []instrument.Site, events []scenario.Event) *history {
	r := &reader{
		history: &history{sites: sites, first: map[markName]*mark{}, called: map[int]bool{}},
		frames:  map[int]*frame{},
		latest:  map[int]*frame{},
		run:     noRun,
		calling: map[int]*frame{},
		started: map[string][]*step{},
		setters: map[place]*setter{},
	}
	for i, site := range sites {
		if site.Kind == instrument.Declared {
			r.assign(&step{Site: &sites[i], site: i, index: -1, frame: &frame{run: noRun}})
		}
	}
	for _, e := range events {
		switch {
		case e.Kind >= scenario.RunBegan:
			r.mark(e)
		case e.Number < 0 || e.Number >= len(sites): // it names no site
		case e.Kind == scenario.Entered:
			r.enter(e)
		case r.frames[e.Owner] != nil:
			r.advance(r.frames[e.Owner], e)
		}
	}
	return r.history
}

func (r *reader) mark(e scenario.Event) {
	switch e.Kind {
	case scenario.RunBegan:
		r.run = e.Owner
		r.current = nil
	case scenario.RunEnded:
		r.run = noRun
		r.current = nil
	case scenario.CallBegan:
		r.calling[e.Owner] = r.current
	case scenario.CallEnded:
		r.current = r.calling[e.Owner]
		if r.current != nil {
			r.current.since = e.Time
		}
	}
	m := &mark{Event: e, before: len(r.steps)}
	if r.current != nil && e.Kind != scenario.ContextCancelled {
		m.step = r.current.last
	}
	if m.step != nil && e.Kind == scenario.CallBegan {
		r.noteCall(m.step)
	}
	r.marks = append(r.marks, m)
	name := markName{e.Kind, e.Owner, e.Number}
	if r.first[name] == nil {
		r.first[name] = m
	}
}

// noteCall notes that a step called fn, and through which functions.
func (r *reader) noteCall(s *step) {
	s.callsFn = true
	r.called[s.frame.function] = true

	// The callers of one that is known are known too, and a recursion may be deep.
	for s = s.frame.caller; s != nil && !r.called[s.frame.function]; s = s.frame.caller {
		r.called[s.frame.function] = true
	}
}

func (r *reader) enter(e scenario.Event) {
	f := &frame{function: e.Number, run: r.run, branches: map[int]*step{}, since: e.Time}
	name := r.sites[e.Number].Function
	starters := r.started[name]
	switch {
	case len(starters) > 0:
		f.caller = starters[0]
		f.apart = true
		r.started[name] = starters[1:]
	case r.current != nil:
		f.caller = r.current.last
		f.apart = e.Time != r.current.since // a timer called it
	}
	if f.caller != nil {
		f.run = f.caller.frame.run
		if !f.apart {
			f.caller.callees = append(f.caller.callees, f)
		}
	}
	r.frames[e.Owner] = f
	r.latest[f.function] = f
	r.current = f
	r.assign(r.begin(f, e))
}

// advance takes an event in a frame that has begun.
func (r *reader) advance(f *frame, e scenario.Event) {
	r.current = f
	f.last.waited += e.Time - f.since
	f.since = e.Time
	switch e.Kind {
	case scenario.Reached:
		r.begin(f, e)
	case scenario.Took:
		if f.last.site != e.Number || f.last.taken {
			r.begin(f, e)
		}
		f.last.taken = true
	case scenario.Assigned:
		r.assign(f.last)
	case scenario.Valued:
		f.last.values = append(f.last.values, e.Text)
	case scenario.Left:
		r.leave(f, e)
	}
}

func (r *reader) leave(f *frame, e scenario.Event) {
	if f.caller == nil {
		r.current = nil
		return
	}
	r.current = f.caller.frame
	if !f.apart {
		r.current.since = e.Time
	}
}

func (r *reader) begin(f *frame, e scenario.Event) *step {
	site := &r.sites[e.Number]
	if f.last != nil && f.last.site == e.Number && site.Kind == instrument.Loop && !f.last.taken {
		return f.last // a loop is reached as a statement, and at once again in its condition
	}
	s := &step{
		Site: site, site: e.Number, index: len(r.steps), frame: f, time: e.Time,
		within: f.branches[site.Within], guard: f.guard,
	}
	r.steps = append(r.steps, s)
	f.last = s
	r.readInputs(s, site.Reads, false)
	r.readInputs(s, site.Holders, true)
	for _, variable := range site.MayWrite {
		r.add(s, variable, true)
	}
	for _, variable := range site.Alters {
		r.add(s, variable, false)
	}
	switch site.Kind {
	case instrument.Return:
		f.returned = s
	case instrument.Go:
		r.started[site.Function] = append(r.started[site.Function], s)
	case instrument.Condition, instrument.Loop, instrument.Choice, instrument.Case:
		f.branches[e.Number] = s
	}
	if site.Jumps || site.Kind == instrument.Loop {
		f.guard = s
	}
	if len(site.Shown) == 0 && site.Kind != instrument.Function {
		r.assign(s) // no event will say when
	}
	return s
}

func (r *reader) readInputs(s *step, variables []instrument.Variable, holder bool) {
	for _, variable := range variables {
		if set := r.setters[r.placeOf(s, variable)]; set != nil {
			s.inputs = append(s.inputs, input{set, holder})
		}
	}
}

func (r *reader) assign(s *step) {
	for _, variable := range s.Writes {
		r.setters[r.placeOf(s, variable)] = &setter{step: s}
	}
}

// add notes a setter that does not undo those before it.
func (r *reader) add(s *step, variable instrument.Variable, passed bool) {
	at := r.placeOf(s, variable)
	r.setters[at] = &setter{step: s, earlier: r.setters[at], passed: passed}
}

// placeOf finds the frame that a variable lives in. For a closure that is most often among its callers.
func (r *reader) placeOf(s *step, variable instrument.Variable) place {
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
	return place{variable, r.latest[variable.Function]}
}
