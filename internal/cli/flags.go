package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func complete(cmd *cobra.Command, flag string, choices []string) {
	fixed := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, fixed))
}

func texts[T ~string](choices []T) (all []string) {
	for _, choice := range choices {
		all = append(all, string(choice))
	}
	return all
}

// either lists choices for a help text.
func either[T ~string](choices []T) string { return strings.Join(texts(choices), ", ") }
