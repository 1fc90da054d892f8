package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/machine/toolchain"
)

func TestOnlyATriedGoHasUnwatchedPackages(t *testing.T) {
	for release, want := range map[string]bool{
		"go1.26.8": true, "go1.27rc1": true, "go1.27.3": true, "go1.28.0": false, "devel go1.28-abc": false,
	} {
		k := &Kit{Go: toolchain.Go{Version: release}, Mode: Mode{Race: true}}
		assert.Equal(t, want, strings.Contains(strings.Join(k.goFlags(), " "), "-race=false"), release)
		assert.Equal(t, want, slices.Contains(k.target(), "GOEXPERIMENT=nosizespecializedmalloc"), release)
	}
}

func TestFlagsAreThoseOfGoBuild(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\nfunc main() {}"), 0o666))
	for _, c := range []struct {
		goos, goarch string
		race         bool
	}{
		{"darwin", "amd64", true}, {"darwin", "amd64", false}, {"darwin", "arm64", true},
		{"windows", "amd64", true}, {"windows", "amd64", false},
		{"linux", "amd64", true}, {"linux", "arm64", false},
	} {
		// With -n the go command only prints what it would run.
		cmd := exec.Command("go", "build", "-n", "-race="+strconv.FormatBool(c.race), "main.go")
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "GOOS="+c.goos, "GOARCH="+c.goarch, "CGO_ENABLED=1", "GOFLAGS=-buildvcs=false")
		plan, err := cmd.CombinedOutput()
		require.NoError(t, err, string(plan))
		compile := regexp.MustCompile(`.* -p main .*`).Find(plan)
		buildMode := regexp.MustCompile(`-buildmode=\w+`).FindAll(plan, -1)
		require.NotEmpty(t, compile)
		require.NotEmpty(t, buildMode)

		k := &Kit{Mode: Mode{Race: c.race}}
		shared := strings.Contains(string(compile), " -shared ")
		assert.Equal(t, shared, slices.Contains(k.compileFlags(c.goos, dir), "-shared"), c)
		assert.Contains(t, k.linkFlags(c.goos, "probe"), string(buildMode[len(buildMode)-1]), c)
	}
}
