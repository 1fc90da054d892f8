package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheCounterRewritesOneLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		progress := &counter{terminal: &terminal, total: 10}
		for _, took := range []time.Duration{time.Hour, 10 * time.Second, 2 * time.Second} {
			time.Sleep(took)
			progress.add()
		}
		progress.erase()

		want := "1 of 10                         \r" +
			"2 of 10, 1m20s left             \r" +
			"3 of 10, 42s left               \r" +
			"                                \r"
		assert.Equal(t, want, terminal.String())
	})
}
