package gomod

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKataHasASumForEachRequirement(t *testing.T) {
	kata := Kata()
	required := 0
	for line := range strings.Lines(string(kata["go.mod"])) {
		words := strings.Fields(strings.TrimPrefix(line, "require"))
		if len(words) < 2 || !strings.HasPrefix(words[1], "v") {
			continue
		}
		required++
		assert.Contains(t, string(kata["go.sum"]), words[0]+" "+words[1]+" h1:")
		assert.Contains(t, string(kata["go.sum"]), words[0]+" "+words[1]+"/go.mod h1:")
	}
	assert.Equal(t, len(direct)+len(indirect), required)
	assert.NotContains(t, string(kata["go.mod"]), "cobra")
}

func TestSourceLeavesOutTests(t *testing.T) {
	source := Source("internal/gomod")
	require.Len(t, source, 1)
	assert.Contains(t, string(source["internal/gomod/gomod.go"]), "package gomod")
}
