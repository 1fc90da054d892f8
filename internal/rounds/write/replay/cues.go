package replay

import (
	"reflect"
	"slices"
	"strings"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// cues are names of the API and of Go's library that a failure is about. None is a name that an answer chooses.
type cues []string

var ruleCues = map[string]string{
	"attempts":            "Attempts",
	"backoff":             "Delay Multiplier",
	"no-final-pause":      "Attempts",
	"retry-filter":        "RetryOn RetryIf errors.Is errors.As",
	"wrapped-errors":      "RetryOn errors.Is errors.As Unwrap Error",
	"last-error":          "fmt.Errorf errors.New errors.Join",
	"clock":               "Clock clock.New time.Sleep time.After time.NewTimer time.Now context.WithTimeout",
	"cap":                 "MaxDelay",
	"jitter":              "Jitter rand Float64 Int63n Int64N",
	"cancel-before-call":  "Err Done",
	"cancel-during-pause": "Err Done",
	"cancel-error":        "Err context.Cause",
	"context-flow":        "context Err Done",
	"goroutines":          "iter.Pull iter.Pull2",
	"concurrency":         "RetryOn",
	"panics":              "recover panic",
	"on-retry":            "OnRetry",
}

// cuesOf returns the fields that make a Policy invalid, or else the rule's own cues.
// For a rule that has none, it is the first field in which the scenario differs from those that passed.
func cuesOf(rule string, found *evidence.Finding, controls []scenario.Scenario) cues {
	policy := found.Run.Play.Policy
	if invalid := invalidFields(policy); len(invalid) > 0 {
		return invalid
	}
	if words, listed := ruleCues[rule]; listed {
		return strings.Fields(words)
	}
	for field, value := range reflect.ValueOf(policy).Fields() {
		differs := func(control scenario.Scenario) bool {
			other := reflect.ValueOf(control.Policy).FieldByIndex(field.Index)
			return !reflect.DeepEqual(value.Interface(), other.Interface())
		}
		if slices.ContainsFunc(controls, differs) {
			return cues{field.Name}
		}
	}
	return nil
}

// invalidFields tries each field in a Policy that has no other.
func invalidFields(policy scenario.Policy) (names []string) {
	for field, value := range reflect.ValueOf(policy).Fields() {
		var alone scenario.Policy
		reflect.ValueOf(&alone).Elem().FieldByIndex(field.Index).Set(value)
		if !model.ScheduleOf(alone).Valid() {
			names = append(names, field.Name)
		}
	}
	return names
}

// in returns the first cue that a site names, or "".
func (c cues) in(site *instrument.Site) string {
	for _, cue := range c {
		if slices.Contains(site.Words, cue) {
			return cue
		}
	}
	return ""
}
