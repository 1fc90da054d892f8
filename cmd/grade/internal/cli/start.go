package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/retrykata/cmd/grade/internal/pack"
	"example.com/retrykata/cmd/grade/internal/report"
	"example.com/retrykata/grader/rules"
)

func startCommand() *cobra.Command {
	var (
		chosen    selection
		interview bool
	)
	cmd := &cobra.Command{
		Use:   "start DIR",
		Short: "Write a candidate's pack: the statement, the stub and example tests",
		Args:  exactlyOne("the folder to write"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := chosen.rules(); err != nil {
				return err
			}
			dir, stage := args[0], cmp.Or(rules.Stage(chosen.stage), rules.Polish)
			if interview {
				if chosen.stage != "" && stage != rules.Core {
					return errors.New("--interview is the core stage with things left to be asked; leave --stage out")
				}
				stage = rules.Core
			}
			if err := pack.Write(dir, pack.Options{Stage: stage, Interview: interview}); err != nil {
				return err
			}
			next := " " + dir + " --stage " + string(stage)
			if interview {
				next = " scorecard " + dir
			} else if stage == rules.Polish {
				next = " " + dir
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Begin with %s\nTo mark it: %s\n", filepath.Join(dir, "task", "README.md"), report.Command()+next)
			return err
		},
	}
	bindStage(cmd, &chosen.stage, "include only this `stage` and those before it")
	cmd.Flags().BoolVar(&interview, "interview", false, "the 20-minute form, whose brief leaves things to be asked")
	return cmd
}
