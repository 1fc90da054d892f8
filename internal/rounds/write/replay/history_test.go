package replay

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/scenario"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/rounds/write/instrument"
)

// The sites are numbered in order, from 0 for the head of Do.
const source = `package retry
func Do() {
	delay := p.Delay
	other := 0
	fn(other)
	Sleep(delay)
}`

func sitesOfSource(t *testing.T) []instrument.Site {
	s, err := submission.Read("retry.go", strings.NewReader(source))
	require.NoError(t, err)
	return instrument.New(s.Files).Sites
}

func TestAWaitLeadsBackToItsValueAlone(t *testing.T) {
	const afterCall = 3 * time.Second
	h := readHistory(sitesOfSource(t), []scenario.Event{
		{Kind: scenario.RunBegan},
		{Kind: scenario.Entered, Owner: 1},
		{Kind: scenario.Reached, Owner: 1, Number: 1},
		{Kind: scenario.Assigned, Owner: 1, Number: 1},
		{Kind: scenario.Valued, Owner: 1, Text: "1s"},
		{Kind: scenario.Reached, Owner: 1, Number: 2},
		{Kind: scenario.Assigned, Owner: 1, Number: 2},
		{Kind: scenario.Reached, Owner: 1, Number: 3},
		{Kind: scenario.CallBegan, Number: 1},
		{Kind: scenario.CallEnded, Number: 1, Time: afterCall},
		{Kind: scenario.Reached, Owner: 1, Number: 4, Time: afterCall},
		{Kind: scenario.Left, Owner: 1, Time: afterCall + time.Second},
	})
	from := h.waitIn(0, 1, "", toValues)
	require.Equal(t, 6, from.step.Line)
	assert.Equal(t, time.Second, from.step.waited)
	assert.Zero(t, h.steps[3].waited, "the time that fn takes is no wait")

	best := ranking{start: from, near: walkBack(from), least: leastScore}.best(h, result.MaxLines)
	require.Len(t, best, 2)
	assert.Equal(t, "set here: delay = 1s", best[1].role(true))
	assert.Equal(t, "set here: delay", best[1].role(false))
}

func TestAnyEventsCanBeRead(t *testing.T) {
	sites := sitesOfSource(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		events := make([]scenario.Event, 40)
		for i := range events {
			kind := scenario.EventKind(random.IntN(int(scenario.Abandoned) + 2))
			events[i] = scenario.Event{Kind: kind, Owner: random.IntN(3), Number: random.IntN(8) - 1}
		}
		assert.NotPanics(t, func() {
			h := readHistory(sites, events)
			if from := h.startOnCue(nil); from.step != nil {
				ranking{start: from, near: walkBack(from)}.best(h, result.MaxLines)
			}
		})
	}
}

func TestALongRunIsFoldedAroundItsStart(t *testing.T) {
	rows := make([]row, 5000)
	for i := range rows {
		rows[i] = row{step: &step{site: i % 10}, calls: i / 10}
	}
	st := story{start: rows[4000].step}
	for _, i := range []int{4000, 100, 900, 1700, 2500} {
		st.marked = append(st.marked, rows[i].step)
		rows[i].Marked = true
	}
	steps := st.fold(rows)

	marked := 0
	for _, s := range steps {
		if s.Marked {
			marked++
		}
	}
	assert.Equal(t, result.MaxLines, marked)
	assert.LessOrEqual(t, len(steps), result.MaxSteps)
	assert.Equal(t, "… 995 more steps, with 99 calls of fn", steps[len(steps)-1].Note)
}
