package probe

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/scenario"
)

// tinyPolicy lacks most fields.
type tinyPolicy struct{ Delay time.Duration }

type lastTrace struct{ scenario.Trace }

func (*lastTrace) Progressed()                     {}
func (l *lastTrace) Finished(trace scenario.Trace) { l.Trace = trace }

// traceOf plays a scenario in which every call takes 300ms and fails.
func traceOf(t *testing.T, do func(tinyPolicy, func())) scenario.Trace {
	subject := Subject{NewPolicy: func() AnyPolicy { return new(tinyPolicy) }}
	subject.Ints.Do = func(ctx context.Context, p AnyPolicy, fn task) (value int, err error) {
		do(*p.(*tinyPolicy), func() { value, err = fn(ctx) })
		return value, err
	}
	step := scenario.Step{Takes: 300 * time.Millisecond, Err: scenario.Err{Sentinel: scenario.ErrConn}}
	run := scenario.Run{Script: []scenario.Step{step}}
	s := scenario.Scenario{Policy: scenario.Policy{Delay: time.Hour}, Runs: []scenario.Run{run}}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	inBubble := func(f func()) { synctest.Test(t, func(*testing.T) { f() }) }
	var last lastTrace
	Play(Bubbles{Run: inBubble, Wait: synctest.Wait}, subject, Once(s), &last)
	return last.Trace
}

func TestCallsAreTimedExactly(t *testing.T) {
	trace := traceOf(t, func(p tinyPolicy, call func()) {
		call()
		time.Sleep(p.Delay)
		call()
	})
	record := trace.Records[0]
	require.Len(t, record.Calls, 2)
	assert.Equal(t, time.Hour+300*time.Millisecond, record.Calls[1].Start)
	assert.Equal(t, time.Hour+600*time.Millisecond, record.End)
	assert.True(t, record.Err.IsLast)
	assert.Contains(t, trace.Lacks, scenario.Lack{Name: "Attempts", Declaration: "Attempts int"})
}

func TestEndings(t *testing.T) {
	for want, do := range map[scenario.Ending]func(tinyPolicy, func()){
		scenario.Returned: func(tinyPolicy, func()) {},
		scenario.Panicked: func(tinyPolicy, func()) { panic("boom") },
		scenario.Exited:   func(tinyPolicy, func()) { runtime.Goexit() },
		scenario.Runaway: func(_ tinyPolicy, call func()) {
			for {
				call()
			}
		},
	} {
		assert.Equal(t, want, traceOf(t, do).Records[0].Ending)
	}
}

func TestALockThatStaysHeldIsAStall(t *testing.T) {
	var held sync.Mutex
	held.Lock()
	trace := traceOf(t, func(tinyPolicy, func()) { held.Lock() })
	assert.Equal(t, scenario.Stalled, trace.Abort)
	assert.Contains(t, trace.Stack, "sync.Mutex.Lock")
}
