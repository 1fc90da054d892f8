package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/rounds/assignment"
	"example.com/retrykata/internal/rounds/fix/plant"
	"example.com/retrykata/internal/rounds/pack"
)

// plantFlags are the flags of start for the fix round.
type plantFlags struct {
	seed uint64
	bugs int
}

func (f *plantFlags) bind(cmd *cobra.Command) {
	cmd.Flags().Uint64Var(&f.seed, "seed", 0, "in the fix round, the `number` that chooses the bugs (default random)")
	cmd.Flags().IntVar(&f.bugs, "bugs", 3, fmt.Sprint("in the fix round, the `number` of bugs, up to ", plant.MostBugs))
}

// options returns what to write. In the fix round that takes a grader, to check the bugs that it plants.
func (f *plantFlags) options(cmd *cobra.Command, asked assignment.Assignment) (pack.Options, error) {
	options := pack.Options{Assignment: asked}
	if asked.Round != assignment.Fix {
		if cmd.Flags().Changed("seed") || cmd.Flags().Changed("bugs") {
			return options, errors.New("--seed and --bugs go with --round fix")
		}
		return options, nil
	}
	if !cmd.Flags().Changed("seed") {
		f.seed = rand.Uint64N(1_000_000) // short enough to read out
	}
	grader, err := grading.New(cmd.Context(), asked.AsWritten(), cmd.ErrOrStderr())
	if err != nil {
		return options, err
	}
	options.Handout, options.TicketTest, err = plant.Handout(cmd.Context(), grader, f.seed, f.bugs)
	return options, err
}
