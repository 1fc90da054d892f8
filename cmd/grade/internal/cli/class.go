package cli

import (
	"fmt"
	"path/filepath"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"example.com/retrykata/cmd/grade/internal/class"
	"example.com/retrykata/cmd/grade/internal/report"
	"example.com/retrykata/cmd/grade/internal/roster"
)

func classCommand() *cobra.Command {
	var (
		chosen selection
		out    string
	)
	cmd := &cobra.Command{
		Use:   "class PATH --out DIR",
		Short: "Grade a folder or zip of submissions, as the course site gives it",
		Args:  exactlyOne("the folder or zip of submissions"),
		RunE: func(cmd *cobra.Command, args []string) error {
			grader, err := chosen.grader(cmd)
			if err != nil {
				return err
			}
			list, err := roster.Open(args[0], out)
			if err != nil {
				return err
			}
			defer list.Close()

			bar := progressbar.NewOptions(len(list.Students),
				progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetVisibility(report.IsTerminal(cmd.ErrOrStderr())),
				progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
			tally, err := class.Grade(cmd.Context(), grader, list.Students, out, func() { _ = bar.Add(1) })
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%d in the class: %d graded, %d already done\n%s\n%s\n", len(list.Students),
				tally.Graded, tally.Reused, filepath.Join(out, class.Overview), filepath.Join(out, class.Grades))
			if tally.Errors > 0 {
				return fmt.Errorf("%d could not be graded and have no score; %s says why, and a rerun tries them again", tally.Errors, class.Grades)
			}
			return nil
		},
	}
	chosen.bind(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the `folder` for grades.csv, index.html and feedback")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
