// Package retrykata holds the files that an installed command needs from outside
// its own folder. It is not public API.
package retrykata

import "embed"

// Source is the module's files, the grader with its corpus, and the reference, by their paths in the module.
//
//go:embed source.go go.mod go.sum solution/retry.go grader/*/*.go grader/corpus/testdata
var Source embed.FS

// Reference is the source of the reference answer.
//
//go:embed solution/retry.go
var Reference string
