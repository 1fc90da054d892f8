// Package bubble is internal/synctest, made of public parts for a plain build.
// Only its source is used by the command.
package bubble

import (
	"sync"
	"testing"
	"testing/synctest"
)

// Run runs f in a new bubble, and waits until all of its goroutines have ended.
func Run(f func()) {
	synctest.Test(test(), func(*testing.T) { f() })
}

// Wait waits until every other goroutine of the bubble is blocked.
func Wait() { synctest.Wait() }

// test returns a test that never ends, since only a test may make a bubble.
var test = sync.OnceValue(func() *testing.T {
	started := make(chan *testing.T)
	endless := testing.InternalTest{Name: "Probe", F: func(t *testing.T) {
		started <- t
		select {}
	}}
	matchAll := func(_, _ string) (bool, error) { return true, nil }
	go testing.Main(matchAll, []testing.InternalTest{endless}, nil, nil)
	return <-started
})
