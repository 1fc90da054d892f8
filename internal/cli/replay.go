package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

type replayFlags struct {
	chosen selection
	rule   string
}

func replayCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "replay [PATH]",
		Short: "Follow a failing scenario through the answer's own lines",
		Long: `Follow a failing scenario through the answer's own lines, with values and the time on the fake clock.

PATH is as for grade. A marked line is where something happened; the mistake may be on another.

Exit 0: the rule passed or, with no --rule, every graded rule did.
Exit 1: the submission fell short.
Exit 2: wrong usage, or the grader could not do its job.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, pathOf(args)) },
	}
	flags.chosen.bind(cmd)
	flags.chosen.bindHints(cmd)
	cmd.Flags().StringVar(&flags.rule, "rule", "", "replay the rule with this `id`, not the first one to fix")
	complete(cmd, "rule", rules.IDs(rules.All()))
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, path string) error {
	if err := f.check(path); err != nil {
		return err
	}
	grader, err := f.chosen.graderFor(cmd, path)
	if err != nil {
		return err
	}
	r, err := gradePath(cmd.Context(), grader, path, cmd.InOrStdin())
	if err != nil {
		return err
	}
	passed, err := showReplay(cmd.OutOrStdout(), r, f.rule)
	if err == nil && !passed {
		return errFellShort
	}
	return err
}

// check says why there is no replay to give, whatever the answer.
func (f *replayFlags) check(path string) error {
	asked, _, err := f.chosen.resolve(path)
	if err != nil {
		return err
	}
	if asked.Round == assignment.Test {
		return errors.New("the test round has no replays; for what got through, run grade")
	}
	if asked.Round == assignment.Fix && !f.chosen.hints {
		return errors.New("in the fix round a replay shows where to look; to see it, add --hints")
	}
	graded, err := asked.Select()
	if err != nil {
		return err
	}
	return checkGraded(f.rule, graded)
}

func checkGraded(id string, graded []rules.Rule) error {
	if id == "" || slices.Contains(rules.IDs(graded), id) {
		return nil
	}
	if _, err := rules.Find(id); err != nil {
		return err
	}
	return fmt.Errorf("%s is not among the rules that are graded here; to grade it, add --rules %s", id, id)
}

// showReplay falls back on the report where no rule failed, as that says why.
func showReplay(out io.Writer, r *result.Result, id string) (passed bool, err error) {
	rule, _ := r.FirstFailed()
	if id != "" {
		rule = r.Rule(id)
	}
	ran := r.Status == result.Passed || r.Status == result.Failed
	if !ran || rule.ID == "" {
		fmt.Fprint(out, "There is no failing scenario to replay.\n\n")
		return r.Status == result.Passed, report.Text(out, r)
	}
	if r.Pack != "" {
		fmt.Fprintf(out, "Graded as the pack asks: %s.\n\n", r.Pack)
	}
	return rule.Status == judge.Pass, report.Replay(out, rule)
}
