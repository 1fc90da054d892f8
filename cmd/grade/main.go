// Grade marks answers to the retry kata. See grade --help.
package main

import (
	"os"

	"example.com/retrykata/internal/cli"
)

func main() { os.Exit(cli.Run()) }
