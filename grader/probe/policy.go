package probe

import (
	"reflect"
	"slices"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/retrykata/grader/scenario"
)

// realTypes has the real type of each field that scenario.Policy only describes. Other fields are as they are.
var realTypes = map[reflect.Type]reflect.Type{
	reflect.TypeFor[[]scenario.Err]():     reflect.TypeFor[[]error](),
	reflect.TypeFor[scenario.Predicate](): reflect.TypeFor[func(error) bool](),
	reflect.TypeFor[scenario.Hooked]():    reflect.TypeFor[func(int, error, time.Duration)](),
	reflect.TypeFor[scenario.Clock]():     reflect.TypeFor[clock.Clock](),
}

// realValue makes the value that a field of scenario.Policy describes.
func (t *trial) realValue(field reflect.Value) reflect.Value {
	switch field.Type() {
	case reflect.TypeFor[[]scenario.Err]():
		return reflect.ValueOf(t.newRetryOn())
	case reflect.TypeFor[scenario.Predicate]():
		return reflect.ValueOf(t.retryIf)
	case reflect.TypeFor[scenario.Hooked]():
		return reflect.ValueOf(t.onRetry)
	case reflect.TypeFor[scenario.Clock]():
		return reflect.ValueOf(newClock(t))
	}
	return field
}

// newRetryOn leaves spare capacity, which shows an append that writes into the caller's array.
func (t *trial) newRetryOn() []error {
	entries := t.Policy.RetryOn
	t.retryOn = make([]error, len(entries)+2)
	for i, entry := range entries {
		t.retryOn[i] = entry.Build()
	}
	t.retryOnBefore = slices.Clone(t.retryOn)
	return t.retryOn[:len(entries)]
}

// newPolicy returns a pointer to the submission's Policy, set as described.
func (t *trial) newPolicy(described scenario.Policy) AnyPolicy {
	policy := t.subject.NewPolicy()
	from := reflect.ValueOf(described)
	to := reflect.ValueOf(policy).Elem()
	for i, index := range t.fields {
		if index != nil && !from.Field(i).IsZero() {
			to.FieldByIndex(index).Set(t.realValue(from.Field(i)))
		}
	}
	return policy
}

// layout maps the fields of scenario.Policy to those of a submission's Policy,
// which may have fewer, more, or embedded ones.
type layout struct {
	fields [][]int // nil where the field is lacking
	lacks  []scenario.Lack
}

func (s Subject) layout() (l layout) {
	policy := reflect.TypeOf(s.NewPolicy()).Elem()
	for _, want := range reflect.VisibleFields(reflect.TypeFor[scenario.Policy]()) {
		if realType := realTypes[want.Type]; realType != nil {
			want.Type = realType
		}
		index := findField(policy, want)
		if index == nil {
			l.lacks = append(l.lacks, scenario.Lack{Name: want.Name, Declaration: want.Name + " " + want.Type.String()})
		}
		l.fields = append(l.fields, index)
	}
	if s.Ints.Wrap == nil {
		l.lacks = append(l.lacks, scenario.Lack{Name: "Wrap", Declaration: scenario.WrapSignature})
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
