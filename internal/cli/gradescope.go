package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/autograder"
)

func gradescopeCommand() *cobra.Command {
	var (
		chosen selection
		out    string
	)
	cmd := &cobra.Command{
		Use:   "gradescope --out ZIP",
		Short: "Write an autograder to upload to Gradescope",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			asked, _, err := chosen.resolve("")
			if err != nil {
				return err
			}
			selected, err := asked.Select()
			if err != nil {
				return err
			}
			if err := autograder.Write(out, asked); err != nil {
				return err
			}
			points := rules.Points(selected)
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Upload %s, and set the autograder's points to %d.\n", out, points)
			return err
		},
	}
	chosen.bind(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the `zip` to write")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
