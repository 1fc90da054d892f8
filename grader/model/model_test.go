package model

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/scenario"
)

var (
	conn = scenario.Err{Sentinel: scenario.ErrConn}
	auth = scenario.Err{Sentinel: scenario.ErrAuth}
)

func TestBase(t *testing.T) {
	schedule := ScheduleOf(scenario.Policy{})
	bases := map[int]time.Duration{1: 500 * time.Millisecond, 6: 16 * time.Second, 7: DefaultCap, 2000: DefaultCap}
	for n, want := range bases {
		assert.Equal(t, want, schedule.Base(n), n)
	}
}

func TestValid(t *testing.T) {
	for _, valid := range []scenario.Policy{{}, {Jitter: 1}, {Multiplier: 1}, {Delay: time.Hour, MaxDelay: 1}} {
		assert.True(t, ScheduleOf(valid).Valid(), "%+v", valid)
	}
	for _, invalid := range []scenario.Policy{
		{Attempts: -1}, {Delay: -1}, {MaxDelay: -1}, {Multiplier: 0.9}, {Multiplier: math.NaN()}, {Jitter: math.NaN()},
	} {
		assert.False(t, ScheduleOf(invalid).Valid(), "%+v", invalid)
	}
}

func TestWantCalls(t *testing.T) {
	policy := scenario.Policy{Attempts: 5, RetryOn: []scenario.Err{conn}}
	wrapped := scenario.Err{Sentinel: scenario.ErrConn, Form: scenario.Wrapped}
	for name, test := range map[string]struct {
		script []scenario.Step
		want   int
	}{
		"success":          {[]scenario.Step{{}}, 1},
		"keeps failing":    {[]scenario.Step{{Err: wrapped}}, 5},
		"late refusal":     {[]scenario.Step{{Err: conn, Again: 1}, {Err: auth}}, 3},
		"success too late": {[]scenario.Step{{Err: conn, Again: 8}, {}}, 5},
		"panic":            {[]scenario.Step{{Err: conn}, {Panic: scenario.PanicError}}, 2},
	} {
		assert.Equal(t, test.want, WantCalls(policy, &scenario.Run{Script: test.script}), name)
	}
}

func TestRoundingIsAThousandth(t *testing.T) {
	assert.True(t, Near(999*time.Millisecond, time.Second))
	assert.True(t, Near(1001*time.Millisecond, time.Second))
	assert.False(t, Near(1001*time.Millisecond+time.Microsecond, time.Second))
}
