package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/scorecard"
)

func scorecardCommand() *cobra.Command {
	var (
		chosen = selection{fallback: rules.Core}
		names  []string
		out    string
	)
	cmd := &cobra.Command{
		Use:   "scorecard PATH",
		Short: "Write the interviewer's sheet, in Markdown",
		Args:  exactlyOne("the answer, or - for standard input"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var asked *scorecard.Asked
			if cmd.Flags().Changed("asked") {
				if asked, err = scorecard.ParseAsked(names); err != nil {
					return err
				}
			}
			if err := checkOut(out, args[0]); err != nil {
				return err
			}
			grader, err := chosen.graderFor(cmd, args[0])
			if err != nil {
				return err
			}
			if round := grader.Asked().Round; asked != nil && round != assignment.Write {
				return fmt.Errorf("the %s round has no mark for questions; leave --asked out", round)
			}
			if err := requireConfinement(cmd, grader); err != nil {
				return err
			}
			r, code, err := readAndGrade(cmd.Context(), grader, args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			err = deliverSheet(cmd, out, scorecard.Sheet{Result: r, Code: code, Asked: asked}.Write)
			if err == nil && r.Status != result.Passed {
				return errFellShort
			}
			return err
		},
	}
	chosen.bind(cmd)
	bindUnconfined(cmd)
	cmd.Flags().StringSliceVar(&names, "asked", nil,
		"the `questions` asked: last-error, jitter, cap, cancellation, idempotency, other, or none")
	cmd.Flags().StringVar(&out, "out", "", "write the sheet to this `file`")
	complete(cmd, "asked", scorecard.Names())
	return cmd
}
