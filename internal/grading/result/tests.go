package result

import "example.com/retrykata/internal/grading/submission"

// A Fault is, in the test round, one faulty implementation of a rule.
type Fault struct {
	Symptom  string `json:"symptom"`
	CaughtBy string `json:"caught_by,omitempty"` // the first fair test that fails on it
	How      string `json:"how,omitempty"`       // that test fails, hangs, has a data race…
	Hint     string `json:"hint,omitempty"`      // if it got through
}

// An UnfairTest is a test or subtest that was left out, as it fails on a right implementation.
type UnfairTest struct {
	Name   string             `json:"name"`
	Why    string             `json:"why"`
	At     submission.Problem `json:"at"`
	Output string             `json:"output,omitempty"`
}
