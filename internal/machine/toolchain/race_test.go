package toolchain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSplit(t *testing.T) {
	for setting, want := range map[string][]string{
		"":                               nil,
		" ccache  gcc -m64":              {"ccache", "gcc", "-m64"},
		`"C:\Program Files\gcc.exe" -O2`: {`C:\Program Files\gcc.exe`, "-O2"},
		`'/opt/my tools/zig' cc -DA="b"`: {"/opt/my tools/zig", "cc", `-DA="b"`},
	} {
		assert.Equal(t, want, split(setting), setting)
	}
}
