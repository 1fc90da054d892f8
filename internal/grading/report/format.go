package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/result"
)

// A Format writes a result.
type Format func(io.Writer, *result.Result) error

var formats = map[string]Format{
	"text":       Text,
	"json":       JSON,
	"junit":      junit,
	"gradescope": gradescope,
	"html":       func(w io.Writer, r *result.Result) error { return Feedback(w, r, "") },
}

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
