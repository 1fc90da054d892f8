package scenario

import (
	"cmp"
	"errors"
	"reflect"
	"time"
)

// Policy describes the value of the submission's own Policy type. This is the
// one list of its fields: the wire, the probe, the test round and the reports go by it.
type Policy struct {
	Attempts   int
	Delay      time.Duration
	Multiplier float64
	MaxDelay   time.Duration
	Jitter     float64
	RetryOn    []Err
	RetryIf    Predicate
	OnRetry    Hooked
	Clock      Clock
}

// A Field is a field of the Policy that the statement declares.
type Field struct{ Name, Type string }

// Fields lists them.
func Fields() (fields []Field) {
	described := map[reflect.Type]string{
		reflect.TypeFor[[]Err]():     "[]error",
		reflect.TypeFor[Predicate](): "func(error) bool",
		reflect.TypeFor[Hooked]():    "func(int, error, time.Duration)",
		reflect.TypeFor[Clock]():     "clock.Clock",
	}
	for field := range reflect.TypeFor[Policy]().Fields() {
		fields = append(fields, Field{field.Name, cmp.Or(described[field.Type], field.Type.String())})
	}
	return fields
}

// Hooked says whether OnRetry is set.
type Hooked bool

// Clock names a value of Policy.Clock.
type Clock int

const (
	NilClock Clock = iota
	OrdinaryClock
	StoppableClock // it also shows another year
)

// Predicate names a value of Policy.RetryIf.
type Predicate int

const (
	NoPredicate Predicate = iota
	AcceptsConn
	AcceptsAll
	AcceptsNone
)

// Accepts is the predicate itself.
func (p Predicate) Accepts(err error) bool {
	if p == AcceptsConn {
		return errors.Is(err, sentinels[ErrConn].err)
	}
	return p == AcceptsAll
}

// String returns the predicate as Go.
func (p Predicate) String() string {
	return [...]string{
		NoPredicate: "nil",
		AcceptsConn: "func(err error) bool { return errors.Is(err, ErrConn) }",
		AcceptsAll:  "func(error) bool { return true }",
		AcceptsNone: "func(error) bool { return false }",
	}[p]
}

// Without returns p as a submission that lacks some fields receives it.
func (p Policy) Without(lacks []Lack) Policy {
	for _, lack := range lacks {
		field := reflect.ValueOf(&p).Elem().FieldByName(lack.Name)
		if field.IsValid() {
			field.SetZero()
		}
	}
	return p
}
