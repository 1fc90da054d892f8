// Package retrykata holds the module's own source, which an installed command
// needs far from the checkout. It is not public API.
package retrykata

import "embed"

// Source is all that the command is built from, by path in the module.
//
//go:embed source.go go.mod go.sum cmd/grade/main.go grader internal solution
var Source embed.FS

// Reference is the source of the reference answer.
//
//go:embed solution/retry.go
var Reference string

// ModelSuite is the source of the test round's model suite.
//
//go:embed solution/suite_test.go
var ModelSuite string
