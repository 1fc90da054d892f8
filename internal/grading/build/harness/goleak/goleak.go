// Package goleak is what a suite gets when it imports goleak: the same, but
// blind to the goroutines that go test would not have. Only its source is used by the command.
package goleak

import (
	"slices"

	"go.uber.org/goleak"

	"example.com/retrykata/internal/grading/build/harness"
)

type (
	Option   = goleak.Option
	TestingT = goleak.TestingT
	TestingM = goleak.TestingM
)

var (
	Cleanup           = goleak.Cleanup
	IgnoreAnyFunction = goleak.IgnoreAnyFunction
	IgnoreCurrent     = goleak.IgnoreCurrent
	IgnoreTopFunction = goleak.IgnoreTopFunction
)

func ignoringOurs(options []Option) []Option {
	const ours = "example.com/retrykata/internal/grading/build/harness."
	return append(slices.Clone(options),
		IgnoreAnyFunction(ours+"watch"),
		IgnoreAnyFunction(ours+"awaitHangUp"),
		IgnoreAnyFunction(ours+"runInBubble"),
		IgnoreTopFunction("testing/synctest.testingSynctestTest"))
}

// Find is goleak.Find.
func Find(options ...Option) error { return goleak.Find(ignoringOurs(options)...) }

// VerifyNone is goleak.VerifyNone.
func VerifyNone(t TestingT, options ...Option) {
	if helped, ok := t.(interface{ Helper() }); ok {
		helped.Helper()
	}
	goleak.VerifyNone(t, ignoringOurs(options)...)
}

// VerifyTestMain is goleak.VerifyTestMain.
func VerifyTestMain(m TestingM, options ...Option) {
	goleak.VerifyTestMain(m, append([]Option{Cleanup(harness.Exit)}, ignoringOurs(options)...)...)
}
