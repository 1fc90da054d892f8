// Package cli is the command line: one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/retrykata/internal/grading/result"
)

// errFellShort ends a command whose report has said all there is to say.
var errFellShort = errors.New("the submission fell short")

// Run runs the command line and returns the exit code.
func Run() int {
	debug.SetGCPercent(400) // the heap is small, and collecting it would take a core from the compiler

	// Cancelling, unlike dying, stops the children and removes their files.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	err := rootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFellShort):
		return 1
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "grade: interrupted")
	default:
		complain(os.Stderr, err)
	}
	return 2
}

func rootCommand() *cobra.Command {
	root := gradeCommand()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.AddCommand(
		watchCommand(),
		explainCommand(),
		startCommand(),
		scorecardCommand(),
		classCommand(),
		gradescopeCommand(),
		replayCommand(),
	)
	return root
}

// complain prints an error, which may quote a hand-in.
func complain(w io.Writer, err error) {
	const longestLine = 2000
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(w, "grade:", result.Plain(line, longestLine))
	}
}

// exactlyOne asks for one argument, and says what it is for.
func exactlyOne(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name %s, and nothing else: grade %s", what, cmd.Use)
		}
		return nil
	}
}
