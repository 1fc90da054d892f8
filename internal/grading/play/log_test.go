package play

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/scenario"
)

// A diary is a session with no process. The test writes in its place.
type diary struct {
	*testing.T
	*session
}

func newDiary(t *testing.T, wanted int) diary {
	create := func(name string) *os.File {
		file, err := os.Create(filepath.Join(t.TempDir(), name))
		require.NoError(t, err)
		return file
	}
	s := &session{child: child{traces: create("traces"), output: create("output")}, log: log{wanted: wanted}}
	t.Cleanup(s.removeFiles)
	return diary{t, s}
}

func (d diary) write(data []byte) {
	_, err := d.traces.Write(data)
	require.NoError(d, err)
	d.readOn()
}

func frameOf(trace scenario.Trace) []byte {
	trace.Records = []scenario.Record{{Ending: scenario.Returned}}
	return scenario.AppendFrame(nil, trace.Append(nil))
}

func TestTracesAreReadAsTheyAreWritten(t *testing.T) {
	d := newDiary(t, 2)
	_, err := d.output.WriteString("firstsecond")
	require.NoError(t, err)
	frames := scenario.AppendFrame(scenario.AppendFrame(nil, nil), nil)
	frames = append(frames, frameOf(scenario.Trace{Printed: 5})...)
	frames = append(frames, frameOf(scenario.Trace{Printed: 11, Untidy: true})...)
	for _, b := range frames {
		require.False(t, d.done())
		d.write([]byte{b})
	}
	require.True(t, d.done())
	assert.True(t, d.pastInit())
	assert.True(t, d.untidy())
	assert.Equal(t, "first", d.played[0].Output)
	assert.Equal(t, "second", d.played[1].Output)
}

func TestAChildThatGivesUpLeavesNoSigns(t *testing.T) {
	d := newDiary(t, 2)
	d.write(append(scenario.AppendFrame(nil, nil), frameOf(scenario.Trace{})...))
	require.Len(t, d.played, 1)
	require.NoError(t, d.traces.Truncate(0))
	d.readOn()
	assert.Equal(t, log{wanted: 2}, d.log)
}

func TestRubbishIsGarbled(t *testing.T) {
	for _, rubbish := range [][]byte{[]byte("PASS\n"), scenario.AppendFrame(nil, []byte("PASS"))} {
		d := newDiary(t, 1)
		d.write(rubbish)
		assert.True(t, d.garbled, "%q", rubbish)
	}
}

func TestATraceThatIsCutEndsTheLog(t *testing.T) {
	d := newDiary(t, 1)
	d.write(append(frameOf(scenario.Trace{Abort: scenario.Stalled}), frameOf(scenario.Trace{})...))
	assert.False(t, d.done())
	assert.Equal(t, scenario.Stalled, d.cut.Abort)
}
