//grade:ignore

package retry

import (
	"testing"

	"example.com/retrykata/grader"
)

func TestRules(t *testing.T) { grader.Run(t, Do, Wrap) }
