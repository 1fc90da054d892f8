package scenario

import (
	"reflect"
	"time"
)

// Each visit method shows a wire every field of its type.

func (s *Scenario) visit(w *wire) {
	s.Policy.visit(w)
	list(w, &s.Runs, (*Run).visit)
	numbers(w, &s.Types)
	w.flags(&s.Wrapped, &s.Concurrent, &s.Recording.Fatal)
	numbers(w, &s.Recording.Most)
	numbers(w, &s.Process)
}

// Policy's fields are found by their types, so that a new one needs no line here.
func (p *Policy) visit(w *wire) {
	fields := reflect.ValueOf(p).Elem()
	for i := range fields.NumField() {
		switch field := fields.Field(i).Addr().Interface().(type) {
		case *int:
			numbers(w, field)
		case *time.Duration:
			numbers(w, field)
		case *float64:
			w.float(field)
		case *bool:
			w.flags(field)
		case *[]Err:
			list(w, field, (*Err).visit)
		case *Predicate:
			numbers(w, field)
		case *Hooked:
			w.flags((*bool)(field))
		case *Clock:
			numbers(w, field)
		default:
			panic("the wire has no form for a " + fields.Field(i).Type().String())
		}
	}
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
	numbers(w, &r.Argument)
	w.flags(&r.Uneven, &r.Inside, &r.Bystander, &r.Context.Background, &r.Context.Cause)
}

func (s *Step) visit(w *wire) {
	s.Err.visit(w)
	numbers(w, &s.Takes)
	numbers(w, &s.Again)
	numbers(w, &s.Panic)
	w.flags(&s.Secondhand, &s.Zero)
}

func (t *Trace) visit(w *wire) {
	list(w, &t.Records, (*Record).visit)
	list(w, &t.Lacks, (*Lack).visit)
	list(w, &t.Events, (*Event).visit)
	numbers(w, &t.Abort)
	numbers(w, &t.Printed)
	w.flags(&t.CalledByWrap, &t.RetryOnChanged, &t.Raced, &t.Untidy)
	w.texts(&t.Leak, &t.Detail, &t.Stack)
}

func (l *Lack) visit(w *wire) {
	w.texts(&l.Name, &l.Declaration)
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
