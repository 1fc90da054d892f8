package machine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/scratch"
)

func TestOnlyALastingFailureChangesTheMode(t *testing.T) {
	for text, advice := range map[string]string{
		"go failed: write $WORK/b001/_pkg_.a: no space left on device":     scratch.Setting(),
		"link failed: There is not enough space on the disk.":              scratch.Setting(),
		"go failed: gcc: signal: killed":                                   "what ends processes",
		"go failed: fork/exec compile: resource temporarily unavailable":   "raise the limits",
		"go failed: go.uber.org/goleak: module lookup disabled by GOPROXY": "GOPROXY",
		"compile failed: flag provided but not defined: -I":                "",
		"FATAL: ThreadSanitizer: unsupported VMA range":                    "",
	} {
		err := errors.New(text)
		assert.Equal(t, advice != "", isPassing(err), text)
		assert.Contains(t, adviceOn(err), advice)
	}
}

func TestAFaultOfTheReferenceIsNotTheSubmissions(t *testing.T) {
	err := unfit(fmt.Errorf("building: %w", submission.Broken("undefined: fmt.Errorf")))
	_, isFault := errors.AsType[*submission.Fault](err)
	assert.False(t, isFault)
	assert.ErrorContains(t, err, "undefined: fmt.Errorf")
}

func TestNamesAnExit(t *testing.T) {
	for code, want := range map[string]bool{
		`func Do() { os.Exit(3) }`:                   true,
		`import . "log"; func Do() { Fatalln() }`:    true,
		"import f `flag`; func Do() { f.Parse() }":   true,
		`func Do() { runtime.Goexit(); panic(nil) }`: false,
	} {
		s, err := submission.Read("retry.go", strings.NewReader("package retry\n"+code))
		require.NoError(t, err)
		assert.Equal(t, want, namesAnExit(s), code)
	}
}
