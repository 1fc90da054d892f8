// Package retrykata holds the grader's source, for an installed command to
// build from. It is not public API.
package retrykata

import "embed"

// Source is this file and the packages below grader/, by their paths in the module.
//
//go:embed source.go grader/*/*.go
var Source embed.FS
