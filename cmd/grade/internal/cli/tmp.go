package cli

import (
	"github.com/spf13/cobra"
	"io/fs"
)

func watchCommand() *cobra.Command           { return &cobra.Command{Use: "a"} }
func explainCommand() *cobra.Command         { return &cobra.Command{Use: "b"} }
func startCommand() *cobra.Command           { return &cobra.Command{Use: "c"} }
func scorecardCommand() *cobra.Command       { return &cobra.Command{Use: "d"} }
func classCommand() *cobra.Command           { return &cobra.Command{Use: "e"} }
func gradescopeCommand(fs.FS) *cobra.Command { return &cobra.Command{Use: "f"} }
