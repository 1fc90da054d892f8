package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/classroom/autograder"
)

type gradescopeFlags struct {
	chosen selection
	out    string
}

func gradescopeCommand() *cobra.Command {
	var flags gradescopeFlags
	cmd := &cobra.Command{
		Use:   "gradescope --out ZIP",
		Short: "Write an autograder to upload to Gradescope",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	flags.chosen.bind(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "", "the `zip` to write")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (f *gradescopeFlags) run(cmd *cobra.Command) error {
	asked, _, err := f.chosen.resolve("")
	if err != nil {
		return err
	}
	selected, err := asked.Select()
	if err != nil {
		return err
	}
	if err := autograder.Write(f.out, asked); err != nil {
		return err
	}
	points := rules.Points(selected)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Upload %s, and set the autograder's points to %d.\n", f.out, points)
	return err
}
