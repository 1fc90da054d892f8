package bubble

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEachBubbleHasItsOwnFakeTime(t *testing.T) {
	var woke []time.Time
	for range 2 {
		Run(func() {
			time.Sleep(time.Hour)
			woke = append(woke, time.Now().UTC())
		})
	}
	want := time.Date(2000, 1, 1, 1, 0, 0, 0, time.UTC)
	assert.Equal(t, []time.Time{want, want}, woke)
}
