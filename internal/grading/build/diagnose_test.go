package build

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/grading/submission"
	"example.com/retrykata/internal/machine/toolchain"
)

const answer = `//go:build go1.18
package retry
func Do() {
	for {}
}
`

func programOf(t *testing.T, source string) *Program {
	s, err := submission.Read("mine.go", strings.NewReader(source))
	require.NoError(t, err)
	return &Program{source: s, kit: &Kit{}}
}

func TestOnlyEvidenceBlamesTheSubmission(t *testing.T) {
	p := programOf(t, answer)
	diagnose := func(output string) error {
		return p.diagnose(&toolchain.Failure{Tool: "compile", State: &os.ProcessState{}, Output: output})
	}
	for output, want := range map[string]string{
		"submission/file0.go:4:2: undefined: x":                  "undefined: x",
		"./file0.go:3:6: Do redeclared\n\t./file0.go:4:1: other": "Do redeclared; mine.go:4: other",
		"submission/file1.go:2:90: too many arguments":           submission.OtherSignature,
		"submission/file0.go:1:8: could not import fmt (EOF)":    "",
		"file0.go:3: writing output: no space left on device":    "",
		"flag provided but not defined: -I":                      "",
	} {
		fault, blamed := errors.AsType[*submission.Fault](diagnose(output))
		require.Equal(t, want != "", blamed, output)
		if blamed {
			assert.Contains(t, fault.Problems[0].Message, want)
			assert.Equal(t, "mine.go", fault.Problems[0].File)
		}
	}
	assert.ErrorIs(t, diagnose("submission/file1.go:3:9: undefined: Wrap"), errWrapSignature)
	assert.ErrorIs(t, diagnose("fatal error: stack overflow"), ErrInDoubt)
}

func TestLinesAreTheSubmissionsInnermost(t *testing.T) {
	const stacks = "time.Sleep()\n\truntime/time.go:9\n" +
		"main.Do()\n\tsubmission/file0.go:3 +0x1\n\tsubmission/file0.go:5\n\n" +
		"main._graderDo()\n\tsubmission/file1.go:2\n\n" +
		"main.Do()\n\tsubmission/file0.go:1" // where the compiler files an empty loop
	var lines []int
	for _, at := range programOf(t, answer).Lines(stacks) {
		lines = append(lines, at.Line)
	}
	assert.Equal(t, []int{3, 4}, lines)
}

func TestAnAnswerKeepsItsLinesAndLosesItsDirectives(t *testing.T) {
	u := programOf(t, answer).answer(unedited)
	want := strings.NewReplacer("//go:build", "// o:build", "package retry", "package main").Replace(answer)
	assert.Equal(t, want, string(u.files["file0.go"]))
}

func TestAWrapThatDoesNotFitIsLeftOut(t *testing.T) {
	var usesWrap []bool
	err := programOf(t, answer+"func Wrap() {}").withEitherAdapter(func(u unit) error {
		uses := strings.Contains(string(u.files["file1.go"]), "return Wrap(")
		usesWrap = append(usesWrap, uses)
		if uses {
			return errWrapSignature
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []bool{true, false}, usesWrap)
}
