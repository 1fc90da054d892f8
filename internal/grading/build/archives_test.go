package build

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeGo compiles packages that all import "base". An archive holds its name and the version.
type fakeGo struct {
	dir     string
	version string
}

func (g *fakeGo) export(_ context.Context, packages []string) (compiled []exported, err error) {
	for _, name := range append([]string{"base"}, packages...) {
		p := exported{ImportPath: name, Export: filepath.Join(g.dir, name), Imports: []string{"base", "unsafe"}}
		if err := os.WriteFile(p.Export, []byte(name+g.version), 0o666); err != nil {
			return nil, err
		}
		compiled = append(compiled, p)
	}
	return compiled, nil
}

func stocked(t *testing.T, a *archives, packages ...string) *archives {
	silently := func(missing []string, _ bool) []string { return missing }
	require.NoError(t, a.stock(t.Context(), packages, silently))
	return a
}

func TestDamageIsFoundAmongWhatIsNeeded(t *testing.T) {
	g := &fakeGo{dir: t.TempDir()}
	a := stocked(t, openArchives(t.TempDir(), g.export), "fmt", "log")
	require.Empty(t, a.damaged([]string{"fmt", "log"}))

	require.NoError(t, os.Truncate(a.file("base"), 1))
	require.NoError(t, os.Remove(a.file("log")))
	assert.Equal(t, []string{"base"}, a.damaged([]string{"fmt"}))

	require.NoError(t, a.mend(t.Context(), []string{"base"}))
	assert.Equal(t, []string{"log"}, a.damaged([]string{"fmt", "log"}))
}

func TestPackagesOfTwoToolchainsAreNeverMixed(t *testing.T) {
	g := &fakeGo{dir: t.TempDir(), version: "1"}
	a := stocked(t, openArchives(t.TempDir(), g.export), "fmt")
	g.version = "2"
	stocked(t, a, "log")

	for _, name := range []string{"base", "fmt", "log"} {
		data, err := os.ReadFile(a.file(name))
		require.NoError(t, err)
		assert.Equal(t, name+"2", string(data))
	}
	assert.Empty(t, openArchives(a.dir, nil).damaged([]string{"fmt", "log"}))
}

func TestTwoCommandsAddToOneIndex(t *testing.T) {
	g := &fakeGo{dir: t.TempDir()}
	one := openArchives(t.TempDir(), g.export)
	other := openArchives(one.dir, g.export)
	stocked(t, one, "fmt")
	stocked(t, other, "log")
	assert.Len(t, openArchives(one.dir, nil).index, 3)
}
