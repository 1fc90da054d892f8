// Grade marks answers to the retry kata. See grade --help.
package main

import (
	"embed"
	"os"

	"example.com/retrykata/cmd/grade/internal/cli"
)

// source lets an installed command write an autograder that builds itself.
//
//go:embed main.go internal
var source embed.FS

func main() { os.Exit(cli.Run(source)) }
