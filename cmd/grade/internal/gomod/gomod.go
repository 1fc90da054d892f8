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
	//go:embed project.mod
	projectMod []byte
	//go:embed project.sum
	projectSum []byte
)

// Kata returns go.mod and go.sum for a module that uses only clock, goleak and testify.
func Kata() files.Set { return files.Set{"go.mod": kataMod, "go.sum": kataSum} }

// Project returns copies of the project's own go.mod and go.sum.
func Project() files.Set {
	return files.Set{"go.mod": projectMod, "go.sum": projectSum}
}
