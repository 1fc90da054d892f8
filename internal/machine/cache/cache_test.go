package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUseRemovesOnlyWhatIsOursAndUnused(t *testing.T) {
	dir := Dir(t.TempDir())
	aged := func(path string, age time.Duration) string {
		require.NoError(t, os.MkdirAll(filepath.Join(path, "inside"), 0o777))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		return path
	}
	inUse := aged(dir.Kit("in use"), 90*day)
	recent := aged(dir.Kit("recent"), 29*day)
	foreign := aged(filepath.Join(string(dir), "kit-for-camping"), 90*day)
	unused := aged(dir.Kit("unused"), 31*day)
	oldGo := aged(dir.Toolchain("unused"), 31*day)

	dir.Use(inUse)
	for _, kept := range []string{inUse, recent, foreign} {
		assert.DirExists(t, kept)
	}
	assert.NoDirExists(t, unused)
	assert.NoDirExists(t, oldGo)

	dir.Use(dir.Kit("new"))
	assert.DirExists(t, inUse, "its use was noted")
}

func TestARecordWithAnyDamageIsMissing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	require.NoError(t, Save(path, []int{1, 2}))
	value, found := Load[[]int](path)
	require.True(t, found)
	assert.Equal(t, []int{1, 2}, value)

	sound, err := os.ReadFile(path)
	require.NoError(t, err)
	for i := range sound {
		flipped := []byte(string(sound))
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, sound[:i]} {
			require.NoError(t, os.WriteFile(path, damaged, 0o666))
			_, found := Load[[]int](path)
			assert.False(t, found, "%q", damaged)
		}
	}
}
