package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
)

// laterGo returns the setting for a Go whose compiler has lost a flag that only the fast build uses.
func laterGo(t *testing.T) string {
	return alteredGo(t, "compile", `
		case " $* " in *" -I "*) echo 'flag provided but not defined: -I' >&2; exit 2; esac
		exec "$real" "$@"`)
}

func TestPlainBuildGivesTheSameVerdicts(t *testing.T) {
	skipUnlessSlow(t)
	env := []string{laterGo(t), "GRADE_CACHE=" + t.TempDir()}
	first := execute(t, withEnv(command(root(t), "grade", "solution"), env...))
	require.Zero(t, first.code, first.stderr)
	require.Contains(t, first.stderr, "building with go build")

	gradePlainly := func(t *testing.T, source string) *result.Result {
		cmd := withEnv(command("", "grade", "-"), env...)
		cmd.Stdin = strings.NewReader(source)
		return verdict(t, cmd)
	}

	// TestCorpus holds the fast build to the same labels.
	for _, answer := range slices.Concat(corpus.Right(), corpus.Wrong(), corpus.HalfFinished()) {
		t.Run(answer.Name, func(t *testing.T) {
			t.Parallel()
			plain := gradePlainly(t, answer.Source)
			assert.True(t, plain.Checks.Race)
			checkAnswer(t, answer, plain)
		})
	}

	unlabelled := slices.DeleteFunc(corpus.Unruly(), reachesALimit)
	for name, edit := range map[string]string{
		"does-not-compile": `= var n int = "text"`,
		"unused-variable":  "- var zero T\n+ var zero, unused T",
		"wrong-do":         "- func Do[T any](ctx context.Context,\n+ func Do[T any](ctx context.Context, _ int,",
		"wrong-wrap":       "- func Wrap[In, Out any](\n+ func Wrap[In, Out any](_ int,",
		"own-main":         "= func main() {}",
	} {
		unlabelled = append(unlabelled, corpus.Answer{Name: name, Source: corpus.Edit(edit).Source})
	}
	gradeAll(t, "beside-the-fast-build", unlabelled, func(t *testing.T, answer corpus.Answer, fast *result.Result) {
		plain := gradePlainly(t, answer.Source)
		assert.Equal(t, fast.Checks, plain.Checks)
		assert.Equal(t, fast.Status, plain.Status)
		assert.Equal(t, fast.Problems, plain.Problems)
		assert.Equal(t, marks(fast), marks(plain))
		if answer.Line != "" {
			assert.Contains(t, fmt.Sprint(plain.Rule(answer.Rule).Lines), answer.Line)
		}
	})
}

func TestPlainBuildLimitsTheCompiler(t *testing.T) {
	w := newWorkshop(t)
	cmd := w.command([]string{laterGo(t)}, "-")
	cmd.Stdin = strings.NewReader(endlessToCompile())
	r := verdict(t, cmd)
	require.Equal(t, result.BuildFailed, r.Status)
	assert.Contains(t, r.Problems[0].Message, "building it took over")
}
