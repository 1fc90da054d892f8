package play

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"sync/atomic"
	"time"

	"example.com/retrykata/internal/grading/build/harness/order"
	"example.com/retrykata/internal/machine/sandbox"
)

// A SuiteRunner runs one suite of tests, in a fresh process for each order.
type SuiteRunner struct {
	program string
	jail    sandbox.Jail
	doubted atomic.Bool
}

// NewSuiteRunner returns a runner for a built suite.
func NewSuiteRunner(program string, jail sandbox.Jail) *SuiteRunner {
	return &SuiteRunner{program: program, jail: jail}
}

// InDoubt reports whether a run ended in a way that a sick machine could have caused.
func (r *SuiteRunner) InDoubt() bool { return r.doubted.Load() }

// Run follows an order. The limit is on CPU time and waiting in real time together.
func (r *SuiteRunner) Run(ctx context.Context, o order.Order, limit time.Duration) (SuiteRun, error) {
	run, err := r.runOnce(ctx, o, limit)
	if err == nil && run.unexplained != nil { // what a suite does, it does again
		run, err = r.runOnce(ctx, o, limit)
	}
	if err != nil {
		return SuiteRun{}, err
	}
	if run.unexplained != nil && run.Ending == "" {
		return SuiteRun{}, run.unexplained
	}
	if run.unexplained != nil || run.Ending.IsLimit() {
		r.doubted.Store(true)
	}
	return run, nil
}

func (r *SuiteRunner) runOnce(ctx context.Context, o order.Order, limit time.Duration) (SuiteRun, error) {
	c := &child{}
	defer c.removeFiles()
	if err := c.startSuite(exec.Command(r.program), r.jail, o); err != nil {
		return SuiteRun{}, fmt.Errorf("starting the tests: %w", err)
	}
	bill, err := c.superviseSuite(ctx, limit)
	if err != nil {
		return SuiteRun{}, err
	}
	return c.suiteRun(bill), nil
}

func (c *child) startSuite(cmd *exec.Cmd, jail sandbox.Jail, o order.Order) error {
	input, err := c.launch(cmd, jail)
	if err != nil {
		return err
	}
	o.Filters = c.Filters
	go func() { _ = json.NewEncoder(input).Encode(o) }() // if it fails, the child has died
	return nil
}

// A bill is what a run of a suite has cost.
type bill struct {
	cpu    time.Duration
	waited time.Duration
	byTest map[int]time.Duration // by place in the order, as far as polling can tell
	limit  Ending                // that it passed, if any
}

func (b bill) total() time.Duration { return b.cpu + b.waited }

func (b bill) dearestTest() int {
	dearest := BeforeTests
	for test, cost := range b.byTest {
		if cost > b.byTest[dearest] {
			dearest = test
		}
	}
	return dearest
}

// superviseSuite waits for the child to end, or stops it at a limit.
func (c *child) superviseSuite(ctx context.Context, limit time.Duration) (bill, error) {
	defer c.Stop()
	b := bill{byTest: map[int]time.Duration{}}
	poll := time.NewTicker(sandbox.Poll)
	defer poll.Stop()
	for silence := time.Duration(0); b.limit == ""; silence += sandbox.Poll {
		exited := false
		select {
		case <-ctx.Done():
			return b, ctx.Err()
		case <-c.Exited:
			exited = true
		case <-poll.C:
		}
		usage := c.Usage()
		events := c.events()
		before := b.total()
		b.cpu = usage.CPU
		b.waited = time.Duration(events.count(order.Waited)) * order.Tick
		b.byTest[events.test()] += b.total() - before
		switch {
		case exited:
			return b, nil
		case usage.Memory > memoryAlarm:
			b.limit = OutOfMemory
		case size(c.output)+size(c.traces) > maxOutput:
			b.limit = Flooded
		case b.total() > limit && b.waited > b.cpu:
			b.limit = Slept
		case b.total() > limit:
			b.limit = Spun
		case silence > maxSilence:
			return b, errors.New("the tests' process got no time to run")
		}
	}
	return b, nil
}
