// Package probe plays scenarios against a submission on a fake clock and
// records what it does. It knows no right answers. It is not public API.
package probe

import (
	"context"
	"reflect"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/retrykata/grader/scenario"
)

type (
	// Task is a function for Do to retry.
	Task = func(context.Context) (int, error)
	// Lookup is a function for Wrap to decorate.
	Lookup = func(context.Context, string) (int, error)
)

// A Subject is a submission, with its own Policy type hidden.
type Subject struct {
	policy reflect.Type
	do     func(context.Context, reflect.Value, Task) (int, error)
	wrap   func(reflect.Value, Lookup) Lookup // nil if the submission has none
}

// NewSubject makes a Subject of a submission's two functions. wrap may be nil.
func NewSubject[P any](do func(context.Context, P, Task) (int, error), wrap func(P, Lookup) Lookup) Subject {
	s := Subject{policy: reflect.TypeOf((*P)(nil)).Elem()}
	s.do = func(ctx context.Context, p reflect.Value, fn Task) (int, error) {
		return do(ctx, *p.Interface().(*P), fn)
	}
	if wrap != nil {
		s.wrap = func(p reflect.Value, fn Lookup) Lookup { return wrap(*p.Interface().(*P), fn) }
	}
	return s
}

// settings mirrors the kata's Policy, in the order of scenario.Feature.
type settings struct {
	Attempts   int
	Delay      time.Duration
	Multiplier float64
	MaxDelay   time.Duration
	Jitter     float64
	RetryOn    []error
	RetryIf    func(error) bool
	OnRetry    func(int, error, time.Duration)
	Clock      clock.Clock
}

// layout maps the fields of settings to those of a submission's Policy, which
// may have fewer, more, or embedded ones.
type layout struct {
	fields [][]int // nil where the field is lacking
	lacks  scenario.Feature
}

func (s Subject) layout() layout {
	want := reflect.TypeFor[settings]()
	l := layout{fields: make([][]int, want.NumField())}
	for i := range l.fields {
		if l.fields[i] = findField(s.policy, want.Field(i)); l.fields[i] == nil {
			l.lacks |= 1 << i
		}
	}
	if s.wrap == nil {
		l.lacks |= scenario.Wrap
	}
	return l
}

func findField(policy reflect.Type, want reflect.StructField) []int {
	if policy.Kind() != reflect.Struct {
		return nil
	}
	field, ok := policy.FieldByName(want.Name)
	if !ok || !want.Type.AssignableTo(field.Type) {
		return nil
	}
	if _, err := reflect.New(policy).Elem().FieldByIndexErr(field.Index); err != nil {
		return nil // behind an embedded pointer
	}
	return field.Index
}

// newPolicy returns a pointer to the submission's Policy with these settings.
func (p *player) newPolicy(values settings) reflect.Value {
	policy, from := reflect.New(p.subject.policy), reflect.ValueOf(values)
	for i, index := range p.fields {
		if index != nil && !from.Field(i).IsZero() {
			policy.Elem().FieldByIndex(index).Set(from.Field(i))
		}
	}
	return policy
}
