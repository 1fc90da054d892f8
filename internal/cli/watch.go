package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/retrykata/internal/cli/watch"
)

func watchCommand() *cobra.Command {
	var chosen selection
	cmd := &cobra.Command{
		Use:   "watch [PATH]",
		Short: "Grade again on every save",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return runWatch(cmd, &chosen, pathOf(args)) },
	}
	chosen.bind(cmd)
	return cmd
}

func runWatch(cmd *cobra.Command, chosen *selection, path string) error {
	if path == stdinPath {
		return errors.New("standard input cannot be watched; name a file or folder")
	}
	ctx, quit := context.WithCancel(cmd.Context())
	defer quit()
	view := &watch.View{Out: cmd.OutOrStdout(), Quit: quit}
	cmd.SetContext(ctx)
	keyboard := watch.OpenKeyboard(view.Press)
	if keyboard != nil {
		defer keyboard.Restore()
		view.UseKeys(keyboard.Screen)
		cmd.SetErr(keyboard.Screen)
	}

	grader, err := chosen.graderFor(cmd, path)
	if err != nil {
		return err
	}
	return watch.Run(ctx, path, grader.Wants(), func(ctx context.Context) {
		r, err := gradePath(ctx, grader, path, nil)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			complain(cmd.ErrOrStderr(), err)
		}
		view.Show(r)
	})
}
