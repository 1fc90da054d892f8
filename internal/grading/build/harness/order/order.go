// Package order is what the command and the harness say to each other.
//
// The command writes one Order, as JSON, to the harness's standard input. The
// harness writes a line for each event to its standard output.
package order

import (
	"regexp"
	"strings"
	"time"
)

// An Order is one run of a suite against one implementation. It ends at the first test that fails.
type Order struct {
	Filters    [][]byte // for seccomp
	Member     int      // of the lineup
	Tests      []Test
	IgnoreMain bool // whatever TestMain does after the tests
}

// A Test says how to run one of the suite's Test functions.
type Test struct {
	Index    int      // in the suite
	Skip     []string // the full names of subtests
	InBubble bool
}

// SkipPattern is Skip as the flag -test.skip takes it.
func (t Test) SkipPattern() string {
	var patterns []string
	for _, name := range t.Skip {
		patterns = append(patterns, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
	}
	return strings.Join(patterns, "|")
}

// The events.
const (
	Confined = "confined" // from here on, a crash is the suite's
	Began    = "began"    // the next test of the order
	Waited   = "waited"   // every goroutine was waiting, after a Tick of real time
	RealTime = "realtime" // Do or Wrap was called outside any bubble
	Late     = "late"     // the machine kept the process waiting, outside the harness's own bubble
	Failed   = "failed"   // the test that began last
	Hung     = "hung"     // and can never go on
	Ran      = "ran"      // every test, and all passed
	Exited   = "exited"   // the suite ended the process itself
	Passed   = "passed"   // TestMain too
)

// Tick is how often the harness looks at the goroutines.
const Tick = 20 * time.Millisecond
