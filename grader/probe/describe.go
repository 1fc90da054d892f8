package probe

import (
	"reflect"
	"strconv"
	"time"

	"example.com/retrykata/grader/scenario"
)

const maxValue = 56

// describe writes a value for a replay, or returns "" if it has no short form.
// It calls no method that the answer could have written.
func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case time.Duration:
		return value.String()
	case awkward:
		return ""
	case error:
		return describeError(value)
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', 6, 64)
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.Kind() == reflect.String:
		return strconv.Quote(clip(v.String(), maxValue/4))
	}
	return ""
}

func describeError(err error) string {
	if name := scenario.NameOf(err); name != "" {
		return name
	}
	kind := reflect.TypeOf(err)
	madeByGo := kind.Kind() == reflect.Pointer && (kind.Elem().PkgPath() == "errors" || kind.Elem().PkgPath() == "fmt")
	// A joined error asks its parts for their text. The others hold their own.
	if madeByGo && kind.Elem().Name() != "joinError" && !reflect.ValueOf(err).IsNil() {
		return `"` + clip(err.Error(), maxValue) + `"`
	}
	return "an error"
}
