package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/retrykata"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/report"
)

func explainCommand() *cobra.Command {
	var (
		hint          int
		showReference bool
		showQuestions bool
	)
	cmd := &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "List the rules, or say why one matters and give hints",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.IDs(rules.All()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if showReference {
				_, err := fmt.Fprint(cmd.OutOrStdout(), retrykata.Reference)
				return err
			}
			if showQuestions {
				return report.Questions(cmd.OutOrStdout())
			}
			if len(args) == 0 {
				return report.RuleList(cmd.OutOrStdout())
			}
			rule, err := rules.Find(args[0])
			if err != nil {
				return err
			}
			if hint < 0 || hint > len(rule.Hints) {
				return fmt.Errorf("%s has %d hints", rule.ID, len(rule.Hints))
			}
			return report.Explain(cmd.OutOrStdout(), rule, hint)
		},
	}
	cmd.Flags().IntVar(&hint, "hint", 1, "show the hints up to this `number`")
	cmd.Flags().BoolVar(&showReference, "reference", false, "print the whole reference answer (a spoiler)")
	cmd.Flags().BoolVar(&showQuestions, "questions", false, "print the follow-up questions, with good replies")
	return cmd
}
