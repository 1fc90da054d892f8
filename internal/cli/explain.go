package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/retrykata"
	"example.com/retrykata/grader/rules"
	"example.com/retrykata/internal/grading/report"
)

type explainFlags struct {
	hint      int
	reference bool
	questions bool
}

func explainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "List the rules, or say why one matters and give hints",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.IDs(rules.All()),
		RunE:      func(cmd *cobra.Command, args []string) error { return flags.run(cmd.OutOrStdout(), args) },
	}
	cmd.Flags().IntVar(&flags.hint, "hint", 1, "show the hints up to this `number`")
	cmd.Flags().BoolVar(&flags.reference, "reference", false, "print the whole reference answer (a spoiler)")
	cmd.Flags().BoolVar(&flags.questions, "questions", false, "print the follow-up questions, with good replies")
	return cmd
}

func (f *explainFlags) run(out io.Writer, args []string) error {
	switch {
	case f.reference:
		_, err := fmt.Fprint(out, retrykata.Reference)
		return err
	case f.questions:
		return report.Questions(out)
	case len(args) == 0:
		return report.RuleList(out)
	}
	rule, err := rules.Find(args[0])
	if err != nil {
		return err
	}
	if f.hint < 0 || f.hint > len(rule.Hints) {
		return fmt.Errorf("%s has %d hints", rule.ID, len(rule.Hints))
	}
	return report.Explain(out, rule, f.hint)
}
