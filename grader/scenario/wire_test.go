package scenario

import (
	"bytes"
	"flag"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// text treats an empty list and a nil one alike.
func text[T any](value T) string {
	return regexp.MustCompile(`\(nil\)`).ReplaceAllString(fmt.Sprintf("%#v", value), "{}")
}

// These fill every field at random, so a field that visit.go forgets is lost and noticed.

func TestScenariosSurviveTheWire(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.Make[Scenario]().Draw(t, "scenario")
		got, err := Decode(Encode(sent))
		require.NoError(t, err)
		require.Equal(t, text(sent), text(got[0]))
	})
}

func TestTracesSurviveTheWire(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.Make[Trace]().Draw(t, "trace")
		sent.Race = ""
		sent.Output = ""
		if len(sent.Records) == 0 {
			sent.Abort = Killed
		}
		got, err := DecodeTrace(sent.Append(nil))
		require.NoError(t, err)
		require.Equal(t, text(sent), text(got))
	})
}

func TestTraceThatIsCutShortIsAnError(t *testing.T) {
	whole := Trace{Records: []Record{{Calls: []Call{{Start: 1 << 40}}, Panic: "boom"}}, Stack: "stack"}.Append(nil)
	for size := range len(whole) {
		_, err := DecodeTrace(whole[:size])
		require.Error(t, err, "%d bytes", size)
	}
}

func TestAFinishedTraceMustHaveRecords(t *testing.T) {
	_, err := DecodeTrace(Trace{}.Append(nil))
	require.Error(t, err)
}

func TestFramesAreReadOneAtATime(t *testing.T) {
	long := bytes.Repeat([]byte("x"), 70000)
	frames := bytes.NewReader(AppendFrame(AppendFrame(nil, nil), long))
	for _, want := range [][]byte{{}, long} {
		got, err := ReadFrame(frames)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	_, err := ReadFrame(bytes.NewReader([]byte{0xff, 0xff, 0xff, 0xff}))
	require.ErrorIs(t, err, ErrMalformed)
}
