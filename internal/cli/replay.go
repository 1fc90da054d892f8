package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/judge"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
)

func replayCommand() *cobra.Command {
	var (
		chosen selection
		id     string
	)
	cmd := &cobra.Command{
		Use:   "replay [PATH]",
		Short: "Follow a failing scenario through the answer's own lines",
		Long: `Follow a failing scenario through the answer's own lines, with values and the time on the fake clock.

PATH is as for grade. A marked line is where something happened; the mistake may be on another.

Exit 0: the rule passed or, with no --rule, every graded rule did.
Exit 1: the submission fell short.
Exit 2: wrong usage, or the grader could not do its job.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := pathOf(args)
			grader, err := chosen.graderFor(cmd, path)
			if err != nil {
				return err
			}
			if grader.Asked().Round == assignment.Test {
				return errors.New("the test round has no replays; for what got through, run grade")
			}
			if err := checkGraded(id, grader.Rules()); err != nil {
				return err
			}
			r, err := gradePath(cmd.Context(), grader, path, cmd.InOrStdin())
			if err != nil {
				return err
			}
			return showReplay(cmd, r, id)
		},
	}
	chosen.bind(cmd)
	cmd.Flags().StringVar(&id, "rule", "", "replay the rule with this `id`, not the first one to fix")
	complete(cmd, "rule", rules.IDs(rules.All()))
	return cmd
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
func showReplay(cmd *cobra.Command, r *result.Result, id string) error {
	if first, found := r.FirstFailed(); found && id == "" {
		id = first.ID
	}
	rule := r.Rule(id)
	ran := r.Status == result.Passed || r.Status == result.Failed

	var err error
	passed := rule.Status == judge.Pass
	if ran && rule.ID != "" {
		if r.Pack != "" {
			fmt.Fprintf(cmd.OutOrStdout(), "Graded as the pack asks: %s.\n\n", r.Pack)
		}
		err = report.Replay(cmd.OutOrStdout(), rule)
	} else {
		passed = r.Status == result.Passed
		fmt.Fprint(cmd.OutOrStdout(), "There is no failing scenario to replay.\n\n")
		err = report.Text(cmd.OutOrStdout(), r)
	}
	if err == nil && !passed {
		return errFellShort
	}
	return err
}
