package probe

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/scenario"
)

// touchy stands for a type of the answer's, whose methods must not be called.
type touchy int

func (touchy) String() string { panic("String was called") }

type touchyError []int

func (touchyError) Error() string { panic("Error was called") }
func (touchyError) Is(error) bool { panic("Is was called") }

func TestDescribe(t *testing.T) {
	conn := scenario.Err{Sentinel: scenario.ErrConn}.Build()
	for _, test := range []struct {
		value any
		want  string
	}{
		{nil, "nil"},
		{1500 * time.Millisecond, "1.5s"},
		{2.5, "2.5"},
		{true, "true"},
		{conn, "ErrConn"},
		{fmt.Errorf("fetch: %w", conn), `"fetch: no connection"`},
		{touchy(3), "3"},
		{touchyError{}, "an error"},
		{errors.Join(touchyError{}), "an error"},
		{struct{ touchy }{}, ""},
	} {
		assert.Equal(t, test.want, describe(test.value))
	}
}
