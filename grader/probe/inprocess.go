package probe

import (
	"testing"
	"testing/synctest"

	"example.com/retrykata/grader/scenario"
)

// InProcess returns a rules.Player that plays in this process, and skips what needs another.
func InProcess(t *testing.T, subject Subject) func([]scenario.Scenario) ([]*scenario.Trace, error) {
	return func(batch []scenario.Scenario) ([]*scenario.Trace, error) {
		traces := make([]*scenario.Trace, len(batch))
		var here []scenario.Scenario
		var results collector
		for i, s := range batch {
			if s.Process == scenario.SecondProcess || s.Process == scenario.LaterProcess {
				traces[i] = &scenario.Trace{Abort: scenario.Skipped}
			} else {
				here, results.slots = append(here, s), append(results.slots, &traces[i])
			}
		}
		bubbles := Bubbles{Run: func(f func()) { synctest.Test(t, func(*testing.T) { f() }) }, Wait: synctest.Wait}
		Play(bubbles, subject, here, &results)
		return traces, nil
	}
}

// A collector stores each trace in the next slot.
type collector struct{ slots []**scenario.Trace }

func (c *collector) Progressed() {}

func (c *collector) Finished(trace scenario.Trace) { *c.slots[0], c.slots = &trace, c.slots[1:] }
