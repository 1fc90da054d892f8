package scenario

// Each visit method shows a wire every field of its type.

func (s *Scenario) visit(w *wire) {
	s.Policy.visit(w)
	list(w, &s.Runs, (*Run).visit)
	w.flags(&s.Wrapped, &s.Concurrent, &s.FindLeaks)
	numbers(w, &s.Process)
}

func (p *Policy) visit(w *wire) {
	numbers(w, &p.Attempts)
	numbers(w, &p.Delay, &p.MaxDelay)
	w.floats(&p.Multiplier, &p.Jitter)
	list(w, &p.RetryOn, (*Err).visit)
	numbers(w, &p.RetryIf)
	w.flags(&p.EmptyRetryOn, &p.OnRetry, &p.NilClock)
}

func (e *Err) visit(w *wire) {
	numbers(w, &e.Sentinel)
	numbers(w, &e.Form)
}

func (r *Run) visit(w *wire) {
	list(w, &r.Script, (*Step).visit)
	numbers(w, &r.After, &r.Freeze.After, &r.Context.Deadline, &r.Context.At.After)
	numbers(w, &r.Freeze.Call, &r.Context.At.Call)
	numbers(w, &r.Context.Cancel)
	w.flags(&r.Uneven, &r.Context.Background, &r.Context.Cause)
}

func (s *Step) visit(w *wire) {
	s.Err.visit(w)
	numbers(w, &s.Takes)
	numbers(w, &s.Again)
	w.flags(&s.Panic, &s.Nested, &s.Zero)
}

func (t *Trace) visit(w *wire) {
	list(w, &t.Records, (*Record).visit)
	numbers(w, &t.Lacks)
	numbers(w, &t.Abort)
	numbers(w, &t.Printed)
	w.flags(&t.CalledByWrap, &t.RetryOnChanged, &t.Raced, &t.Untidy)
	w.texts(&t.Leak, &t.Detail, &t.Stack)
}

func (r *Record) visit(w *wire) {
	list(w, &r.Calls, (*Call).visit)
	list(w, &r.Hooks, (*Hook).visit)
	list(w, &r.Asked, (*Seen).visit)
	numbers(w, &r.Cancelled, &r.Frozen, &r.End)
	numbers(w, &r.Ending)
	numbers(w, &r.Value)
	w.flags(&r.Err.Nil, &r.Err.IsLast, &r.Err.AsLast, &r.Err.Canceled, &r.Err.DeadlineExceeded)
	w.texts(&r.Err.Text, &r.Panic, &r.Stack)
}

func (c *Call) visit(w *wire) {
	numbers(w, &c.Start, &c.End, &c.Deadline, &c.SawDone)
	w.flags(&c.AfterDone, &c.OwnArgument, &c.OwnValue)
}

func (h *Hook) visit(w *wire) {
	numbers(w, &h.At, &h.Pause)
	numbers(w, &h.Attempt)
	h.Err.visit(w)
}

func (s *Seen) visit(w *wire) {
	numbers(w, &s.Call)
	w.texts(&s.Text)
}
