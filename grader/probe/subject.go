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
	newPolicy func() anyPolicy
	do        func(context.Context, anyPolicy, Task) (int, error)
	wrap      func(anyPolicy, Lookup) Lookup // nil if the submission has none
}

// anyPolicy is a pointer to a submission's Policy.
type anyPolicy any

// NewSubject makes a Subject of a submission's two functions. wrap may be nil.
//
// It is compiled anew with each submission. Naming a type of reflect here would double that time.
func NewSubject[P any](do func(context.Context, P, Task) (int, error), wrap func(P, Lookup) Lookup) Subject {
	s := Subject{
		newPolicy: func() anyPolicy { return new(P) },
		do:        func(ctx context.Context, p anyPolicy, fn Task) (int, error) { return do(ctx, *p.(*P), fn) },
	}
	if wrap != nil {
		s.wrap = func(p anyPolicy, fn Lookup) Lookup { return wrap(*p.(*P), fn) }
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
	want, policy := reflect.TypeFor[settings](), reflect.TypeOf(s.newPolicy()).Elem()
	l := layout{fields: make([][]int, want.NumField())}
	for i := range l.fields {
		if l.fields[i] = findField(policy, want.Field(i)); l.fields[i] == nil {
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
func (p *player) newPolicy(values settings) anyPolicy {
	policy, from := p.subject.newPolicy(), reflect.ValueOf(values)
	for i, index := range p.fields {
		if index != nil && !from.Field(i).IsZero() {
			reflect.ValueOf(policy).Elem().FieldByIndex(index).Set(from.Field(i))
		}
	}
	return policy
}
