package evidence

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"example.com/retrykata/grader/scenario"
)

// PolicyLiteral writes a policy as Go that can be pasted. The story tells of its Clock.
func PolicyLiteral(p scenario.Policy) string {
	p.Clock = scenario.NilClock
	var fields []string
	for field, value := range reflect.ValueOf(p).Fields() {
		if !value.IsZero() {
			fields = append(fields, field.Name+": "+fieldLiteral(value))
		}
	}
	return "Policy{" + strings.Join(fields, ", ") + "}"
}

func fieldLiteral(field reflect.Value) string {
	switch value := field.Interface().(type) {
	case time.Duration:
		return durationLiteral(value)
	case float64:
		return floatLiteral(value)
	case []scenario.Err:
		return errorsLiteral(value)
	case scenario.Hooked:
		return "hook"
	default:
		return fmt.Sprint(value)
	}
}

func errorsLiteral(errs []scenario.Err) string {
	entries := make([]string, len(errs))
	for i, err := range errs {
		entries[i] = err.String()
		if err.Form != scenario.Bare && !strings.HasSuffix(entries[i], ")") {
			entries[i] = "target /* " + entries[i] + " */"
		}
	}
	return "[]error{" + strings.Join(entries, ", ") + "}"
}

var units = []struct {
	size time.Duration
	name string
}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}}

func durationLiteral(d time.Duration) string {
	for _, unit := range units {
		if d == unit.size {
			return "time." + unit.name
		}
		if d%unit.size == 0 {
			return fmt.Sprintf("%d*time.%s", d/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%d*time.Nanosecond", d)
}

func floatLiteral(f float64) string {
	switch {
	case math.IsNaN(f):
		return "math.NaN()"
	case math.IsInf(f, 0):
		return fmt.Sprintf("math.Inf(%g)", math.Copysign(1, f))
	}
	return fmt.Sprint(f)
}

// Brief writes a duration to four figures, enough to show an error past the tolerance.
func Brief(d time.Duration) string {
	unit := time.Duration(1)
	for d.Abs()/unit >= 10000 {
		unit *= 10
	}
	if d >= time.Hour {
		unit = time.Second // a power of ten would turn round hours into odd seconds
	}
	text := d.Round(unit).String()
	if d >= time.Minute {
		text = strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(text)
	}
	return text
}

// Plural counts a noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
