package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const raceNeedsCgo = runtime.GOOS != "darwin"

// whyNoRace makes the checks that are far quicker than a build. A check that
// could not be made is an error, and no reason to grade with less.
func (g Go) whyNoRace(ctx context.Context, module *Module) (string, error) {
	if raceNeedsCgo {
		why, err := g.whyNoCgo(ctx, module)
		if why != "" || err != nil {
			return why, err
		}
	}
	_, err := Output(ctx, g.Command(module, true, "list", "-race", "runtime/race"))
	if says(err, "-race") {
		return "Go has no race detector for this platform", nil
	}
	return "", err
}

func (g Go) whyNoCgo(ctx context.Context, module *Module) (string, error) {
	const noCompiler = "the race detector needs a C compiler and CGO_ENABLED=1"
	words := g.ccWords()
	if g.Cgo != "1" || len(words) == 0 {
		return noCompiler, nil
	}
	args := slices.Concat(words[1:], split(g.CPPFlags), split(g.CFlags), []string{"-E", "-x", "c", "-"})
	preprocess := module.command(words[0], args...)
	preprocess.Stdin = strings.NewReader("#include <stdlib.h>\n")
	_, err := Output(ctx, preprocess)
	failure, ran := errors.AsType[*Failure](err)
	switch {
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return fmt.Sprintf("%s, and CC (%s) was not found", noCompiler, g.CC), nil
	case says(err, "stdlib.h"):
		return "the race detector needs the C library's headers, such as the package libc6-dev", nil
	case ran && !failure.State.Exited():
		return "", err
	}
	return "", nil // a build will show whether anything else matters
}

// says reports whether err is that of a tool which printed the text.
func says(err error, text string) bool {
	failure, ran := errors.AsType[*Failure](err)
	return ran && strings.Contains(failure.Output, text)
}

// ccWords returns the C compiler's command, which may have arguments.
func (g Go) ccWords() []string { return split(g.CC) }

var word = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// split parts a setting as the go command does: at spaces, but not inside quotes.
func split(setting string) (words []string) {
	for _, match := range word.FindAllStringSubmatch(setting, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}
