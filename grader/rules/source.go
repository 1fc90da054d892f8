package rules

import "embed"

// Source is this package's code, for an installed command to build from.
//
//go:embed *.go
var Source embed.FS
