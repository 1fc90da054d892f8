package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading"
	"example.com/retrykata/internal/rounds/assignment"
)

// A selection is the flags that say what is asked.
type selection struct {
	round string
	stage string
	ids   []string
	pack  string

	offersHints bool // the command keeps the fix round's hints back, unless asked
	hints       bool

	fallback rules.Stage // if neither a flag nor a pack names a stage
}

func (s *selection) bind(cmd *cobra.Command) {
	s.bindWithoutPack(cmd)
	cmd.Flags().StringVar(&s.pack, "pack", "", "take the round, stage and rules from the pack in this `folder`")
}

func (s *selection) bindWithoutPack(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.round, "round", "", "the `round`: "+either(assignment.Rounds()))
	cmd.Flags().StringVar(&s.stage, "stage", "", "this `stage` and those before it: "+either(rules.Stages()))
	cmd.Flags().StringSliceVar(&s.ids, "rules", nil, "these rule `ids`, as well as those of --stage")
	complete(cmd, "round", texts(assignment.Rounds()))
	complete(cmd, "stage", texts(rules.Stages()))
	complete(cmd, "rules", rules.IDs(rules.All()))
}

// bindHints adds --hints, for the commands whose reports go to the candidate as they are.
// The others get whole results: watch keeps hints back until a key asks, and a scorecard is the interviewer's.
func (s *selection) bindHints(cmd *cobra.Command) {
	s.offersHints = true
	cmd.Flags().BoolVar(&s.hints, "hints", false, "in the fix round, show lines and hints too")
}

func (s *selection) namesRules() bool { return s.stage != "" || len(s.ids) > 0 }

// resolve returns what is asked, and the pack that was followed, if any. Flags override
// a pack. answer is the path around which to look for one, or "" if a hand-in may not choose.
func (s *selection) resolve(answer string) (asked assignment.Assignment, pack *assignment.Pack, err error) {
	pack, err = s.findPack(answer)
	if err != nil {
		return asked, nil, err
	}

	asked = assignment.Assignment{Round: assignment.Write, Stage: s.fallback}
	if pack != nil {
		asked = pack.Assignment
	}
	asked.Round = cmp.Or(assignment.Round(s.round), asked.Round)
	if s.namesRules() {
		asked.Stage = cmp.Or(rules.Stage(s.stage), s.fallback)
		asked.Rules = s.ids
	}
	if pack != nil && pack.String() != asked.String() {
		pack = nil // it was overridden
	}
	_, err = asked.Select()
	return asked, pack, err
}

// findPack returns nil if there is none to follow.
func (s *selection) findPack(answer string) (*assignment.Pack, error) {
	if s.pack != "" {
		return assignment.Open(s.pack)
	}
	if answer == "" || answer == stdinPath {
		return nil, nil
	}
	pack, err := assignment.Around(answer)
	if err != nil && s.namesRules() {
		return nil, nil //nolint:nilerr // the flags say enough without it
	}
	return pack, err
}

// grader follows only the flags.
func (s *selection) grader(cmd *cobra.Command) (*grading.Grader, error) { return s.graderFor(cmd, "") }

// graderFor also follows the pack around an answer.
func (s *selection) graderFor(cmd *cobra.Command, answer string) (*grading.Grader, error) {
	asked, pack, err := s.resolve(answer)
	if err != nil {
		return nil, err
	}
	grader, err := grading.New(cmd.Context(), asked, cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	grader.FromPack = pack != nil
	grader.Hints = s.hints || !s.offersHints
	return grader, nil
}
