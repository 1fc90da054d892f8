// Package report writes a result for a person or another system.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
)

// A Format writes a result.
type Format func(io.Writer, *result.Result) error

var formats = map[string]Format{"text": Text, "json": JSON, "junit": junit, "gradescope": gradescope, "html": HTML}

// Names lists the formats.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Named returns a format.
func Named(name string) (Format, error) {
	if format := formats[name]; format != nil {
		return format, nil
	}
	return nil, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Names(), ", "))
}

// JSON writes the result as it is.
func JSON(w io.Writer, r *result.Result) error { return writeJSON(w, r) }

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Headline sums a result up in a few words.
func Headline(r *result.Result) string {
	if r.Fix != nil && r.Reading != nil {
		return fixHeadline(r.Fix)
	}
	if r.Status == result.Passed && len(r.Unchecked) > 0 {
		return "every rule that could be checked passed"
	}
	if r.Status == result.BuildFailed && len(r.Problems) > 0 {
		switch first := r.Problems[0]; {
		case strings.HasPrefix(first.Message, submission.OtherSignature):
			return "Do has another signature"
		case first.Line == 0:
			return "it could not be run"
		}
	}
	return map[result.Status]string{
		result.Passed:      "every rule passed",
		result.Failed:      "not there yet",
		result.NotStarted:  "not started",
		result.BuildFailed: "it does not compile",
		result.Refused:     "refused",
	}[r.Status]
}
