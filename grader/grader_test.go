package grader

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/evidence"
	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/scenario"
	retry "example.com/retrykata/solution"
)

// Run itself is tested by the reference's tests, and beside grade on the corpus.

func TestIsStub(t *testing.T) {
	stub := func(context.Context, retry.Policy, func(context.Context) (int, error)) (int, error) {
		return 0, errors.New(scenario.StubError)
	}
	assert.True(t, IsStub(t, stub))
	assert.False(t, IsStub(t, retry.Do[int]))
}

func TestAFailureIsDescribedWithItsTimeline(t *testing.T) {
	timeline := []evidence.Row{{Label: "…"}, {Label: "pause 9", Want: "3s", Got: "4s", Note: "1s too long"}}
	shown := &evidence.Evidence{Policy: "Policy{}", Story: "every call fails", Timeline: timeline}
	assert.Equal(t,
		"too long\nPolicy{}\nevery call fails\npause 9: want 3s, got 4s  1s too long\nhint: where?",
		describe(judge.Verdict{Message: "too long", Hint: "where?", Evidence: shown}))
}
