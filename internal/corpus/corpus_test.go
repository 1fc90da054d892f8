package corpus

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Making the answers panics over each edit that no longer fits.
func TestEveryEditFitsAndMakesAnAnswerOfItsOwn(t *testing.T) {
	names := map[string]string{} // by source
	for _, answer := range slices.Concat(Right(), Wrong(), HalfFinished()) {
		assert.Empty(t, names[answer.Source], "%s is the same", answer.Name)
		names[answer.Source] = answer.Name
	}
	assert.NotEmpty(t, Unruly())
}
