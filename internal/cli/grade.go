package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/grading/result"
)

type gradeFlags struct {
	chosen   selection
	format   string
	out      string
	minScore int
}

func gradeCommand() *cobra.Command {
	var flags gradeFlags
	cmd := &cobra.Command{
		Use:   "grade [PATH]",
		Short: "Grade an answer to the retry kata",
		Long: `Grade an answer to the retry kata.

PATH is a file, a folder, a clone, a zip, a tar.gz, or - for standard input.
The default is ./task if there is one, else the current folder.

Exit 0: every graded rule passed, or --min-score was reached.
Exit 1: the submission fell short.
Exit 2: wrong usage, or the grader could not do its job.`,
		Version: grading.Version(),
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, pathOf(args)) },
	}
	flags.chosen.bind(cmd)
	flags.chosen.bindHints(cmd)
	cmd.Flags().StringVar(&flags.format, "format", "text", "the report's `form`: "+either(report.Names()))
	cmd.Flags().StringVar(&flags.out, "out", "", "write the report to this `file`")
	cmd.Flags().IntVar(&flags.minScore, "min-score", 0, "exit 0 from this many `points` up")
	complete(cmd, "format", report.Names())
	return cmd
}

func (f *gradeFlags) run(cmd *cobra.Command, path string) error {
	format, err := report.Named(f.format)
	if err != nil {
		return err
	}
	if err := checkOut(f.out, path); err != nil {
		return err
	}
	grader, err := f.chosen.graderFor(cmd, path)
	if err != nil {
		return err
	}
	if err := checkMinScore(f.minScore, grader); err != nil {
		return err
	}
	r, err := gradePath(cmd.Context(), grader, path, cmd.InOrStdin())
	if err != nil {
		return err
	}
	if err := deliver(cmd, f.out, func(w io.Writer) error { return format(w, r) }); err != nil {
		return err
	}

	unchecked := rules.Points(grader.Rules()) - r.MaxScore
	switch {
	case r.Status == result.Passed:
		return nil
	case !cmd.Flags().Changed("min-score"):
		return errFellShort
	case r.Score >= f.minScore:
		return nil
	case r.Score+unchecked >= f.minScore:
		return fmt.Errorf("whether it reaches %d depends on what went unchecked: %s", f.minScore, grader.WhyUnchecked())
	}
	return errFellShort
}

func checkMinScore(minScore int, grader *grading.Grader) error {
	most := rules.Points(grader.Rules())
	if minScore < 0 || minScore > most {
		return fmt.Errorf("--min-score must be from 0 to %d, the most that these rules give", most)
	}
	checked := most - rules.Points(grader.Uncheckable())
	if minScore > checked {
		return fmt.Errorf("--min-score %d cannot be reached here, where only %d points can be checked: %s",
			minScore, checked, grader.WhyUnchecked())
	}
	return nil
}
