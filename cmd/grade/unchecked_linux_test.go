package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

func TestWithoutARaceDetector(t *testing.T) {
	t.Parallel()
	wrong := corpus.Wrong()
	sourceOf := func(name string) string {
		return wrong[slices.IndexFunc(wrong, func(answer corpus.Answer) bool { return answer.Name == name })].Source
	}
	grade := func(source string, args ...string) *exec.Cmd {
		cmd := command("", "grade", append(args, "-")...)
		cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
		cmd.Stdin = strings.NewReader(source)
		return cmd
	}
	right := corpus.Reference()

	for _, source := range []string{right, sourceOf("concurrency/shared-counter-races")} {
		r := verdict(t, grade(source))
		assert.Equal(t, []string{"concurrency"}, r.Unchecked)
		assert.Equal(t, [2]int{96, 96}, [2]int{r.Score, r.MaxScore})
		assert.Empty(t, r.Rule("concurrency").Status)
	}
	text := succeed(t, grade(right))
	assert.Contains(t, text, "every rule that could be checked passed")
	assert.Contains(t, text, "concurrency did not fail, but is left out of the score")
	assert.Contains(t, succeed(t, grade(right, "--format", "junit")), "<skipped")

	failing := verdict(t, grade(sourceOf("concurrency/shared-attempt-number")))
	require.Equal(t, []string{"concurrency"}, failing.FixOrder, "it can still fail")
	assert.Equal(t, 100, failing.MaxScore)

	uncapped := sourceOf("cap/ignored") // 90 of 96
	for _, test := range []struct {
		source string
		args   string
		code   int
	}{
		{right, "--min-score 96", 0},
		{right, "--min-score 97", 2},
		{right, "--rules concurrency", 2},
		{uncapped, "--min-score 90", 0},
		{uncapped, "--min-score 94", 2},
		{uncapped, "--min-score 95", 1},
	} {
		assert.Equal(t, test.code, execute(t, grade(test.source, strings.Fields(test.args)...)).code, test.args)
	}
}
