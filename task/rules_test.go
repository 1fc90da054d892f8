//grade:ignore

package retry_test

import (
	"testing"

	"example.com/retrykata/grader"
	retry "example.com/retrykata/task"
)

// TestRules has a subtest for each rule: go test ./task -run Rules/cap
func TestRules(t *testing.T) {
	skipWhileStub(t)
	grader.Run(t, retry.Do, retry.Wrap)
}

func skipWhileStub(t *testing.T) {
	t.Helper()
	if grader.IsStub(t, retry.Do) {
		t.Skip("To begin, read task/README.md and replace the TODO in Do, in task/retry.go.")
	}
}
