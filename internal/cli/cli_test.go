package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/files"
	"example.com/retrykata/internal/rounds/assignment"
)

// run runs a command line that ends before it needs a grader.
func run(line string) (stdout string, err error) {
	var out strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(io.Discard)
	root.SetArgs(strings.Fields(line))
	err = root.Execute()
	return out.String(), err
}

const answer = "package retry\nfunc Do(Policy) {}\n"

// inWorkFolder moves to a new folder with an answer, some packs, and files that --out might name.
func inWorkFolder(t *testing.T) {
	fix, err := assignment.Assignment{Round: assignment.Fix, Handout: &assignment.Handout{
		Rules: []string{"cap"}, Tickets: []assignment.Ticket{{Rule: "cap"}},
	}}.Marshal()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, files.Set{
		"a/answer.txt":  []byte(answer),
		"broken.txt":    []byte("func Do("),
		"helper.txt":    []byte("package retry"),
		"helper.go.txt": nil,
		"hw.zip":        nil,
		"sheet.md":      append(sealed([]byte("Ann\n# Retry kata: scorecard")), "Calm."...),
		"piped.md":      []byte("# Retry kata: scorecard\nCalm."),
		"notes.md":      []byte("Calm under pressure."),

		"production/" + assignment.FileName: []byte(`{"version": 1, "round": "write", "stage": "production"}`),
		"tests/" + assignment.FileName:      []byte(`{"version": 1, "round": "test"}`),
		"damaged/" + assignment.FileName:    []byte("{"),
		"fix/" + assignment.FileName:        fix,
	}.Write("."))
}

func TestWrongUsage(t *testing.T) {
	inWorkFolder(t)
	const overwrites = "would overwrite a submission"
	for line, complaint := range map[string]string{
		"one two":                   "at most 1",
		"--colour":                  "unknown flag",
		"--format pdf":              "the formats are gradescope, html, json, junit, text",
		"--stage all":               "the stages are core, production, polish",
		"--rules caps":              `unknown rule "caps"; the rules are success, attempts`,
		"--round play":              "the rounds are write",
		"--round fix":               "name that pack with --pack",
		"--pack a":                  "is not a pack",
		"damaged":                   "cannot be followed",
		"watch -":                   "cannot be watched",
		"explain caps":              "the rules are",
		"explain cap --hint 4":      "cap has 3 hints",
		"scorecard":                 "name the answer",
		"scorecard a --asked pause": "the valid ones are last-error, jitter, cap, cancellation, idempotency, other",

		"replay tests":                        "the test round has no replays",
		"replay fix":                          "add --hints",
		"replay a --rule jiter":               "the rules are",
		"replay a --stage core --rule jitter": "add --rules jitter",

		"start a":                                 "is not empty",
		"start kata --seed 1":                     "go with --round fix",
		"start kata --interview --stage polish":   "leave --round, --stage and --rules out",
		"start kata --interview --round fix":      "leave --round, --stage and --rules out",
		"gradescope --round fix --out grader.zip": "name that pack with --pack",

		"a --out a/answer.txt":           overwrites,
		"- --out a/answer.txt":           overwrites,
		"scorecard a --out a/answer.txt": overwrites,
		"notes.md --out notes.md":        overwrites,
		"a --out broken.txt":             overwrites,
		"a --out helper.txt":             overwrites,
		"a --out helper.go.txt":          overwrites,
		"a --out hw.zip":                 overwrites,
		"a --out sheet.md":               "may have notes in it",
		"a --out piped.md":               "may have notes in it",
		"scorecard - --out notes.md":     "may have notes in it",
	} {
		stdout, err := run(line)
		assert.ErrorContains(t, err, complaint, line)
		assert.Empty(t, stdout, line)
	}
	assert.NoDirExists(t, "kata")
}

func TestFlagsOverrideAPack(t *testing.T) {
	inWorkFolder(t)
	for name, test := range map[string]struct {
		flags    selection
		answer   string
		want     string
		followed bool
	}{
		"no pack":       {selection{}, "a", "every rule", false},
		"a fallback":    {selection{fallback: rules.Core}, "a", "the core stage", false},
		"another stage": {selection{stage: "polish", fallback: rules.Core}, "a", "every rule", false},
		"a pack":        {selection{fallback: rules.Core}, "production", "the stages up to production", true},
		"a named pack":  {selection{pack: "production"}, "tests", "the stages up to production", true},
		"other rules":   {selection{ids: []string{"cap"}}, "production", "cap", false},
		"its own stage": {selection{stage: "production"}, "production", "the stages up to production", true},
		"another round": {selection{round: "write"}, "fix", "every rule", false},
		"damaged pack":  {selection{stage: "core"}, "damaged", "the core stage", false},
		"a rule added":  {selection{ids: []string{"cap"}, fallback: rules.Core}, "a", "the core stage and cap", false},
	} {
		asked, pack, err := test.flags.resolve(test.answer)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, asked.String(), name)
		assert.Equal(t, test.followed, pack != nil, name)
	}
}

func TestASheetIsReplacedOnlyWhileItIsAsWritten(t *testing.T) {
	name := filepath.Join(t.TempDir(), "sheet.md")
	write := func(text string) error {
		return deliverSheet(&cobra.Command{}, name, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	require.NoError(t, write("the first"))
	require.NoError(t, write("- [ ] good"))
	sheet, err := os.ReadFile(name)
	require.NoError(t, err)
	require.Contains(t, string(sheet), "good")

	for _, edited := range []string{string(sheet) + "Calm.", strings.Replace(string(sheet), "[ ]", "[x]", 1)} {
		require.NoError(t, os.WriteFile(name, []byte(edited), 0o666))
		assert.ErrorContains(t, write("new"), "may have notes in it")
		kept, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, edited, string(kept))
	}
}
