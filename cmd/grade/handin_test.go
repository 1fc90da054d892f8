package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/retrykata/internal/corpus"
)

// Package submission tests how an answer is found and decoded. These hand-ins have what the build must cope with too.
func TestOddHandInsBuild(t *testing.T) {
	t.Parallel()
	inPackage := func(name string) string {
		return strings.Replace(corpus.Reference(), "package retry", "package "+name, 1)
	}
	const (
		tags   = "//go:build ignore && go1.99\n// +build ignore\n\n"
		latin1 = "// r\xe9essayer\n"
		helper = "package retry\nimport \"math/rand/v2\"\nfunc draw() float64 { return rand.Float64() }"
	)
	for name, files := range map[string]tree{
		"package main, with tags and a platform's suffix": {
			"retry_windows.go": tags + inPackage("main") + "\nfunc main() { panic(1) }",
		},
		"a test's package in Latin-1, with no extension, in a zip": {
			"hw.zip": tree{"week 3/answer": latin1 + inPackage("kata_test")}.zip(t),
		},
		"several files in a module of their own": {
			"моё решение.GO": corpus.Edit("- rand.Float64()\n+ draw()").Source,
			"draw_plan9.go":  "//go:build never\n\n" + helper,
			"retry_test.go":  "not Go",
			"go.mod":         "module x\ngo 1.99",
			"go.work":        "go 1.99\nuse ./gone",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := verdict(t, command(files.write(t), "grade"))
			assert.Equal(t, 100, r.Score, "%+v", r.Problems)
		})
	}
}
