// Package gomod holds the module files that an installed command needs in
// order to build things far from the checkout.
package gomod

import (
	_ "embed"

	"example.com/retrykata/cmd/grade/internal/files"
)

// Path is the module's path.
const Path = "example.com/retrykata"

var (
	//go:embed kata.mod
	kataMod []byte
	//go:embed kata.sum
	kataSum []byte
)

// Kata returns go.mod and go.sum for a module that uses only clock, goleak and testify.
func Kata() files.Set { return files.Set{"go.mod": kataMod, "go.sum": kataSum} }
