package judge

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"github.com/benbjohnson/clock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/inprocess"
	"example.com/retrykata/grader/model"
	"example.com/retrykata/grader/probe"
	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/grader/space"
	retry "example.com/retrykata/solution"
)

// The corpus tests whole answers through the command. These bend the reference's Policy to test the judge alone.

type task = func(context.Context) (int, error)

func grade(t *testing.T, bend func(*retry.Policy)) Outcome {
	do := func(ctx context.Context, p retry.Policy, fn task) (int, error) {
		bend(&p)
		return retry.Do(ctx, p, fn)
	}
	type lookup = func(context.Context, string) (int, error)
	wrap := func(p retry.Policy, fn lookup) lookup {
		return func(ctx context.Context, in string) (int, error) {
			return do(ctx, p, func(ctx context.Context) (int, error) { return fn(ctx, in) })
		}
	}
	outcome, err := fullPlan.Grade(inprocess.NewPlayer(t, inprocess.Subject(do, wrap)).Play)
	require.NoError(t, err)
	return outcome
}

func TestOneCauseIsChargedOnce(t *testing.T) {
	oneTooMany := func(p *retry.Policy) {
		if p.Attempts == 0 {
			p.Attempts = 3
		}
		if p.Attempts > 0 {
			p.Attempts++
		}
	}
	for name, test := range map[string]struct {
		bend  func(*retry.Policy)
		loses []string
	}{
		"nothing":                         {func(*retry.Policy) {}, []string{}},
		"a mistake that shows everywhere": {oneTooMany, []string{"attempts"}},
		"another behind it": {func(p *retry.Policy) {
			if p.Attempts == 0 {
				p.Attempts = 5
			}
			oneTooMany(p)
		}, []string{"attempts", "defaults"}},
		"a crash with a trigger": {func(p *retry.Policy) { p.Clock.Now() }, []string{"defaults"}},
		"a crash in the plain scenario": {func(p *retry.Policy) {
			if len(p.RetryOn) > 0 && p.RetryIf == nil {
				panic("no predicate")
			}
		}, []string{"retry-filter"}},
		"a core symptom with a later trigger": {func(p *retry.Policy) {
			if p.OnRetry != nil && p.Attempts > 2 {
				p.Attempts--
			}
		}, []string{"on-retry"}},
	} {
		assert.Equal(t, test.loses, grade(t, test.bend).ToFix(), name)
	}
}

func TestABlockedRuleNamesWhatWouldHelp(t *testing.T) {
	outcome := grade(t, func(p *retry.Policy) {
		p.RetryOn = nil
		p.RetryIf = nil
	})
	assert.Equal(t, []string{"retry-filter", "wrapped-errors"}, outcome.ToFix())
	assert.Equal(t, "retry-filter", outcome.Verdicts[5].BlockedBy)
}

func TestSkipsAreListed(t *testing.T) {
	whys := map[string]bool{}
	for _, skip := range grade(t, func(p *retry.Policy) { p.Clock.Now() }).Skipped {
		whys[skip.Why] = true
	}
	assert.True(t, whys["it is broken with Clock left out"])
	assert.True(t, whys["it cannot be played here"])
}

// doAfresh is a right answer that makes a timer for each pause, and looks at Done twice.
func doAfresh[T any](ctx context.Context, p retry.Policy, fn func(context.Context) (T, error)) (T, error) {
	if p.Clock == nil {
		p.Clock = clock.New()
	}
	hook := p.OnRetry
	p.OnRetry = func(attempt int, err error, pause time.Duration) {
		if hook != nil {
			hook(attempt, err, pause)
		}
		ctx.Done()
		if attempt > 1 && ctx.Err() == nil {
			p.Clock.Timer(pause).Stop()
		}
	}
	return retry.Do(ctx, p, fn)
}

// A case whose context never ends, or whose clock never stops, would pass any answer in silence.
func TestEveryCaseRunsOnSomeRightAnswer(t *testing.T) {
	reference := probe.Subject{
		NewPolicy:  func() probe.AnyPolicy { return new(retry.Policy) },
		Ints:       inprocess.Funcs(retry.Do[int], retry.Wrap[string, int]),
		Interfaces: inprocess.Funcs(retry.Do[any], retry.Wrap[any, any]),
		Pointers:   inprocess.Funcs(retry.Do[*int], retry.Wrap[*int, *int]),
		Slices:     inprocess.Funcs(retry.Do[[]byte], retry.Wrap[[]int, []byte]),
	}
	players := []*inprocess.Player{
		inprocess.NewPlayer(t, reference),
		inprocess.NewPlayer(t, inprocess.Subject(doAfresh[int], nil)),
	}
	for _, c := range fullPlan.cases {
		point := c.point
		point[space.Process] = nil
		if point[space.Ending] != nil || point[space.Clock] != nil {
			point[space.Jitter] = nil // so that the moment is not left to chance
		}
		s := point.Scenario()
		ran := false
		for _, player := range players {
			traces, err := player.Play([]scenario.Scenario{s})
			require.NoError(t, err)
			ran = ran || tookItsCourse(model.NewPlay(s, traces[0], nil))
		}
		assert.True(t, ran, "%s", c.point)
	}
}

func tookItsCourse(p *model.Play) bool {
	for _, r := range p.Judged {
		c := r.Context
		switch {
		case c.Cancel != scenario.NoCancel || c.Deadline < 0 || c.At.Call > 0:
			return r.Interrupted() && len(r.Calls) == c.At.Call
		case r.Freeze.Call > 0:
			return r.Frozen != scenario.Never
		case r.Want.Valid() && len(r.Calls) != r.WantCalls():
			return false
		}
	}
	return len(p.Judged) > 0
}

func TestAPlayersErrorIsNoVerdict(t *testing.T) {
	broken := errors.New("the disk is full")
	_, err := fullPlan.Grade(func([]scenario.Scenario) ([]*scenario.Trace, error) { return nil, broken })
	assert.ErrorIs(t, err, broken)
}

// FuzzTraceReader gives any bytes to the reader, and what it accepts to every check.
func FuzzTraceReader(f *testing.F) {
	calls := []scenario.Call{
		{SawDone: scenario.Never},
		{Start: time.Second, End: time.Second, SawDone: scenario.Never},
		{Start: 3 * time.Second, End: 3 * time.Second, SawDone: scenario.Never},
	}
	for n := range len(calls) + 1 {
		record := scenario.Record{
			Calls: calls[:n], Hooks: make([]scenario.Hook, n), Ending: scenario.Returned,
			End: 3 * time.Second, Cancelled: scenario.Never, Frozen: scenario.Never,
		}
		trace := scenario.Trace{Records: []scenario.Record{record, record}}
		f.Add(scenario.AppendFrame(nil, trace.Append(nil)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := scenario.ReadFrame(bytes.NewReader(data))
		if err != nil {
			return
		}
		trace, err := scenario.DecodeTrace(frame)
		if err != nil {
			return
		}
		outcome, err := fullPlan.Grade(func(batch []scenario.Scenario) ([]*scenario.Trace, error) {
			traces := make([]*scenario.Trace, len(batch))
			for i := range traces {
				traces[i] = &trace
			}
			return traces, nil
		})
		require.NoError(t, err)
		require.NotEmpty(t, outcome.ToFix(), "one trace cannot be right for every scenario")
	})
}
