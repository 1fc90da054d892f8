package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/report"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/pack"
)

type startFlags struct {
	chosen    selection
	planting  plantFlags
	interview bool
}

func startCommand() *cobra.Command {
	var flags startFlags
	cmd := &cobra.Command{
		Use:   "start DIR",
		Short: "Write a candidate's pack: the statement, the stub and example tests",
		Args:  exactlyOne("the folder to write"),
		RunE:  func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.chosen.bindWithoutPack(cmd)
	flags.planting.bind(cmd)
	cmd.Flags().BoolVar(&flags.interview, "interview", false,
		"the 20-minute form, whose brief leaves things to be asked")
	return cmd
}

func (f *startFlags) run(cmd *cobra.Command, dir string) error {
	asked, err := f.asked()
	if err != nil {
		return err
	}
	options, err := f.planting.options(cmd, asked)
	if err != nil {
		return err
	}
	if err := pack.Write(dir, options); err != nil {
		return err
	}
	if options.Handout != nil {
		fmt.Fprintf(cmd.OutOrStdout(), "The bugs are those of --seed %d\n", options.Handout.Seed)
	}
	marking := report.Command()
	if f.interview {
		marking += " scorecard"
	}
	readme := filepath.Join(dir, "task", "README.md")
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Begin with %s\nTo mark it: %s %s\n", readme, marking, dir)
	return err
}

func (f *startFlags) asked() (assignment.Assignment, error) {
	asked, _, err := f.chosen.resolve("")
	if errors.Is(err, assignment.ErrNoHandout) {
		err = nil // it is about to be made
	}
	if err != nil || !f.interview {
		return asked, err
	}
	otherStage := asked.Stage != "" && asked.Stage != rules.Core
	if asked.Round != assignment.Write || otherStage || len(asked.Rules) > 0 {
		return asked, errors.New("--interview is the core stage with things left to be asked; " +
			"leave --round, --stage and --rules out")
	}
	asked.Stage = rules.Core
	asked.Interview = true
	return asked, nil
}
