package scratch

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARelativeSettingGivesAnAbsoluteFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(Setting(), ".")
	dir, err := New()
	require.NoError(t, err)
	assert.True(t, filepath.IsAbs(dir), dir)
	assert.DirExists(t, filepath.Base(dir))
}

func TestAMissingFolderNamesTheSetting(t *testing.T) {
	t.Setenv(Setting(), filepath.Join(t.TempDir(), "gone"))
	_, err := New()
	assert.ErrorContains(t, err, "set "+Setting())
}
