package evidence

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/scenario"
)

func TestBrief(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                               "0s",
		1:                               "1ns",
		1234567 * time.Microsecond:      "1.235s",
		80 * time.Second:                "1m20s",
		10 * time.Minute:                "10m",
		90 * time.Minute:                "1h30m",
		70*time.Minute + 10*time.Second: "1h10m10s",
		5000*time.Hour + 137:            "5000h",
	} {
		assert.Equal(t, want, Brief(d))
	}
}

func TestPolicyLiteral(t *testing.T) {
	for want, policy := range map[string]scenario.Policy{
		"Policy{}": {Clock: scenario.OrdinaryClock},
		"Policy{Attempts: -1, Delay: 1500*time.Millisecond}": {Attempts: -1, Delay: 1500 * time.Millisecond},
		"Policy{Jitter: math.NaN(), OnRetry: hook}":          {Jitter: math.NaN(), OnRetry: true},
		"Policy{RetryOn: []error{}}":                         {RetryOn: []scenario.Err{}},
		"Policy{RetryOn: []error{nil, ErrConn}}": {
			RetryOn: []scenario.Err{{}, {Sentinel: scenario.ErrConn}},
		},
	} {
		assert.Equal(t, want, PolicyLiteral(policy))
	}
}

func TestWantComesFromTheStatement(t *testing.T) {
	fails := scenario.Step{Err: scenario.Err{Sentinel: scenario.ErrConn}}
	s := scenario.Scenario{Runs: []scenario.Run{{Script: []scenario.Step{fails}}}}
	record := scenario.Record{Ending: scenario.Returned, Cancelled: scenario.Never, Frozen: scenario.Never}
	for i := range time.Duration(4) {
		record.Calls = append(record.Calls, scenario.Call{Start: i * time.Second, End: i * time.Second})
	}
	r := model.NewPlay(s, &scenario.Trace{Records: []scenario.Record{record}}, nil).Run(0)

	shown := new(Symptom).In(r, "too many").Calls(r.WantCalls()).Evidence()
	var wants []string
	for _, row := range shown.Timeline {
		wants = append(wants, row.Label+": "+row.Want)
	}
	assert.Equal(t, []string{"pause 1: 500ms", "pause 2: 1s", "pause 3: none", "calls: 3"}, wants)
	assert.Equal(t, "every call fails with ErrConn; Clock is nil", shown.Story)
}
