package play

import (
	"slices"
	"strings"

	"example.com/retrykata/internal/grading/build/harness/order"
)

// events are what the harness has told so far.
type events []string

func (c *child) events() events {
	return strings.Fields(excerpt(c.traces, 0, size(c.traces), searched))
}

func (e events) has(event string) bool { return slices.Contains(e, event) }

func (e events) count(event string) (n int) {
	for _, each := range e {
		if each == event {
			n++
		}
	}
	return n
}

// test returns the place in the order of the test that is running.
func (e events) test() int {
	if e.has(order.Ran) {
		return AfterTests
	}
	return e.count(order.Began) - 1
}

// late reports whether the machine kept the test that is running waiting.
func (e events) late() bool { return e.ofThisTest().has(order.Late) }

// onRealTime reports whether that test has called Do or Wrap outside a bubble.
// A function that was wrapped before the tests may be called by any of them, unseen.
func (e events) onRealTime() bool {
	first := slices.Index(e, order.RealTime)
	beforeTests := first >= 0 && !e[:first].has(order.Began)
	return beforeTests || e.ofThisTest().has(order.RealTime)
}

func (e events) ofThisTest() events {
	for i, event := range slices.Backward(e) {
		if event == order.Began || event == order.Ran {
			return e[i:]
		}
	}
	return e
}
