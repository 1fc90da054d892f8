// Package gomod makes modules out of the source that the command carries.
package gomod

import (
	"fmt"
	"slices"
	"strings"

	"example.com/retrykata"
	"example.com/retrykata/internal/files"
)

// Path is the module's path.
const Path = "example.com/retrykata"

// What an answer and its tests may import, and what that needs in turn.
var (
	direct   = []string{"github.com/benbjohnson/clock", "github.com/stretchr/testify", "go.uber.org/goleak"}
	indirect = []string{"go.yaml.in/yaml/v3"}
)

// Kata returns go.mod and go.sum for a module that uses only clock, goleak and testify, at the project's versions.
func Kata() files.Set {
	mod := fmt.Appendf(nil, "module %s\n\ngo 1.26\n\nrequire (\n", Path)
	for _, requirement := range linesAbout("go.mod", direct) {
		mod = fmt.Appendf(mod, "\t%s\n", requirement)
	}
	mod = fmt.Appendln(mod, ")")
	for _, requirement := range linesAbout("go.mod", indirect) {
		mod = fmt.Appendf(mod, "\nrequire %s // indirect\n", requirement)
	}
	sums := linesAbout("go.sum", slices.Concat(direct, indirect))
	return files.Set{"go.mod": mod, "go.sum": []byte(strings.Join(sums, "\n") + "\n")}
}

// linesAbout returns the lines of one of the project's module files that open with one of the modules.
func linesAbout(name string, modules []string) (lines []string) {
	data, err := retrykata.Source.ReadFile(name)
	if err != nil {
		panic(err) // the file is built in
	}
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, " //")
		line = strings.TrimSpace(line)
		module, _, _ := strings.Cut(line, " ")
		if slices.Contains(modules, module) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Source returns the files in some of the module's folders, without their tests.
func Source(dirs ...string) files.Set {
	set := files.Set{}
	for _, dir := range dirs {
		if err := set.AddSource(retrykata.Source, dir); err != nil {
			panic(err) // the folders are built in
		}
	}
	return set
}
