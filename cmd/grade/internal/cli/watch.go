package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/retrykata/cmd/grade/internal/report"
	"example.com/retrykata/cmd/grade/internal/result"
	"example.com/retrykata/cmd/grade/internal/watch"
)

func watchCommand() *cobra.Command {
	var chosen selection
	cmd := &cobra.Command{
		Use:   "watch [PATH]",
		Short: "Grade again on every save",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, out := pathOf(args), cmd.OutOrStdout()
			if path == "-" {
				return errors.New("standard input cannot be watched; name a file or folder")
			}
			grader, err := chosen.graderFor(cmd, path)
			if err != nil {
				return err
			}
			var before *result.Result // the last one that ran, so that a typo does not reset the comparison
			return watch.Run(cmd.Context(), path, func(ctx context.Context) {
				r, err := gradePath(ctx, grader, path, nil)
				if ctx.Err() != nil {
					return
				}
				if err == nil {
					err = report.Progress(out, before, r)
				}
				if err != nil {
					complain(err)
				} else if len(r.Problems) == 0 {
					before = r
				}
				fmt.Fprint(out, "\nWatching for saves. Ctrl-C stops.\n")
			})
		},
	}
	chosen.bind(cmd)
	return cmd
}
