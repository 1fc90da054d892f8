package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/result"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/scorecard"
)

type scorecardFlags struct {
	chosen    selection
	questions []string
	out       string
}

func scorecardCommand() *cobra.Command {
	flags := scorecardFlags{chosen: selection{fallback: rules.Core}}
	cmd := &cobra.Command{
		Use:   "scorecard PATH",
		Short: "Write the interviewer's sheet, in Markdown",
		Args:  exactlyOne("the answer, or - for standard input"),
		RunE:  func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.chosen.bind(cmd)
	bindUnconfined(cmd)
	cmd.Flags().StringSliceVar(&flags.questions, "asked", nil, "the `questions` asked: "+either(scorecard.Names()))
	cmd.Flags().StringVar(&flags.out, "out", "", "write the sheet to this `file`")
	complete(cmd, "asked", scorecard.Names())
	return cmd
}

func (f *scorecardFlags) run(cmd *cobra.Command, path string) (err error) {
	var sheet scorecard.Sheet
	if cmd.Flags().Changed("asked") {
		sheet.Asked, err = scorecard.ParseAsked(f.questions)
		if err != nil {
			return err
		}
	}
	if err := checkOut(f.out, path); err != nil {
		return err
	}
	// Before a paste is read, and again before writing, as grading takes a while.
	if err := checkSealed(f.out); err != nil {
		return err
	}
	grader, err := f.chosen.graderFor(cmd, path)
	if err != nil {
		return err
	}
	if round := grader.Asked().Round; sheet.Asked != nil && round != assignment.Write {
		return fmt.Errorf("the %s round has no mark for questions; leave --asked out", round)
	}
	if err := requireConfinement(cmd, grader); err != nil {
		return err
	}
	sheet.Result, sheet.Code, err = readAndGrade(cmd.Context(), grader, path, cmd.InOrStdin())
	if err != nil {
		return err
	}
	err = deliverSheet(cmd, f.out, sheet.Write)
	if err == nil && sheet.Status != result.Passed {
		return errFellShort
	}
	return err
}
