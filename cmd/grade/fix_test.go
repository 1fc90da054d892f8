package main

import (
	"flag"
	"fmt"
	"go/format"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

var seeds = flag.Int("seeds", 1, "check the fix packs of this many seeds")

// A fixPack is a pack that the command wrote, and what the corpus says of it.
type fixPack struct {
	dir  string
	bugs []corpus.Bug // in the order of the tickets
}

func startFix(t *testing.T, args ...string) fixPack {
	dir := filepath.Join(t.TempDir(), "kata")
	succeed(t, command("", "grade", append([]string{"start", dir, "--round", "fix"}, args...)...))
	pack, err := assignment.Open(dir)
	require.NoError(t, err)

	// A pack does not name its bugs. They are those with its tickets, in the base that gives its code.
	all := corpus.Bugs()
	byBase := map[string][]corpus.Bug{}
	for _, ticket := range pack.Handout.Tickets {
		for _, bug := range all {
			if bug.Ticket == ticket.Text {
				byBase[bug.Base] = append(byBase[bug.Base], bug)
			}
		}
	}
	for base, bugs := range byBase {
		source, _ := corpus.Plant(base, bugs...) // the wrong base may not take them
		if source == readFile(t, dir, "task", "retry.go") && len(bugs) == len(pack.Handout.Tickets) {
			return fixPack{dir, bugs}
		}
	}
	require.FailNow(t, "retry.go is not a base with the tickets' bugs in it")
	return fixPack{}
}

// with returns the code with only these bugs left.
func (p fixPack) with(t *testing.T, bugs ...corpus.Bug) string {
	source, err := corpus.Plant(p.bugs[0].Base, bugs...)
	require.NoError(t, err)
	return source
}

func (p fixPack) rules() []string {
	var ids []string
	for _, bug := range p.bugs {
		ids = append(ids, bug.Rule)
	}
	return ids
}

func TestFixSeeds(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			pack := startFix(t, "--seed", fmt.Sprint(seed))
			require.Len(t, slices.Compact(slices.Sorted(slices.Values(pack.rules()))), 3)
			for _, name := range []string{"retry.go", "example_test.go"} {
				text := readFile(t, pack.dir, "task", name)
				formatted, err := format.Source([]byte(text))
				require.NoError(t, err)
				assert.Equal(t, string(formatted), text)
			}

			untouched := verdict(t, command(pack.dir, "grade"))
			assert.Equal(t, result.Failed, untouched.Status)
			assert.ElementsMatch(t, pack.rules(), untouched.FixOrder)
			assert.Zero(t, untouched.Score)
			assert.Empty(t, untouched.Submission.PassedOver)

			undone := gradeSource(t, pack.with(t), "--pack", pack.dir)
			assert.Equal(t, result.Passed, undone.Status)
			assert.Equal(t, untouched.MaxScore, undone.Score)
			assert.False(t, undone.Fix.Change.IsRewrite())
		})
	}
}

func TestFixRound(t *testing.T) {
	t.Parallel()
	pack := startFix(t, "--seed", "1", "--bugs", "2", "--rules", "backoff,wrapped-errors")
	first := pack.with(t, pack.bugs[1])

	t.Run("the example is red until the first bug is mended", func(t *testing.T) {
		out := execute(t, command(pack.dir, "go", "test", "./..."))
		assert.Contains(t, out.stdout, "--- FAIL: TestTicket1")

		mended := tree{"task/retry.go": first}
		for _, name := range []string{"go.mod", "go.sum", "task/example_test.go"} {
			mended[name] = readFile(t, pack.dir, name)
		}
		succeed(t, command(mended.write(t), "go", "test", "./..."))
	})

	t.Run("a class follows the teacher's pack", func(t *testing.T) {
		download := tree{
			"ada/retry.go": pack.with(t), "bo/retry.go": pack.with(t), "cy/retry.go": corpus.Reference(),
			"di/task/retry.go":          pack.with(t, pack.bugs...),
			"di/" + assignment.FileName: `{"version": 1, "round": "write", "rules": ["success"]}`,
		}.write(t)
		marks := t.TempDir()
		succeed(t, command("", "grade", "class", download, "--out", marks, "--pack", pack.dir))
		grades := readFile(t, marks, "grades.csv")
		for _, row := range []string{"ada,,passed,12,12,", "bo,,passed,12,12,", "di,,failed,0,12,"} {
			assert.Contains(t, grades, row)
		}
		assert.NotContains(t, grades, "same-", "the same mend is no sign of copying")
		assert.Equal(t, 1, strings.Count(grades, "a rewrite"))

		late := tree{"eve/retry.go": first, "fay/retry.go": first}.write(t)
		mixed := execute(t, command("", "grade", "class", late, "--out", marks, "--rules", "backoff,wrapped-errors"))
		assert.Contains(t, mixed.stderr, "holds results for another pack")
	})
}

func TestFixRoundWithoutARaceDetector(t *testing.T) {
	skipUnlessSlow(t)
	t.Parallel()
	if !gradeSource(t, corpus.Reference(), "--rules", "success").Checks.Race {
		t.Skip("only a machine with the race detector plants such bugs")
	}
	for seed, untouched := range map[string]result.TicketState{
		"1":  result.Open,      // the shared list is changed, which any machine sees
		"10": result.Unchecked, // a data race
	} {
		pack := startFix(t, "--seed", seed, "--bugs", "2", "--rules", "attempts,concurrency")
		grade := func(source string) *result.Result {
			cmd := command("", "grade", "--pack", pack.dir, "-")
			cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
			cmd.Stdin = strings.NewReader(source)
			return verdict(t, cmd)
		}
		ticket := slices.Index(pack.rules(), "concurrency")

		before := grade(pack.with(t, pack.bugs...))
		assert.Equal(t, untouched, before.Fix.Tickets[ticket].State, seed)
		assert.Zero(t, before.Score, seed)

		after := grade(pack.with(t))
		assert.Equal(t, result.Unchecked, after.Fix.Tickets[ticket].State, seed)
		assert.Equal(t, 6, after.Score, seed)
		assert.Equal(t, 6, after.MaxScore, seed)
	}
}
